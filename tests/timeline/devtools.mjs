// Prints the tracks, slices and arrows that the trace engine of Chrome's DevTools finds in a file.
import {analyzeTrace} from '../../build/validators/trace/node_modules/@paulirish/trace_engine/analyze-trace.mjs';

const {data} = (await analyzeTrace(process.argv[2])).parsedTrace;
for (const [pid, {threads}] of data.Renderer.processes) {
    const core = data.Meta.processNames.get(pid)?.args.name;
    for (const {name, entries} of threads.values())
        console.log(`${core} ${name}: ${entries.map(entry => entry.name).join(' ')}`);
}
for (const flow of data.Flows.flows)
    console.log(`arrow: ${flow.map(event => event.name).join(' to ')}`);
