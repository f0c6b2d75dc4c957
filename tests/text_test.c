/* Files as people really save them, and users' text in everything that ascsim writes. */
#include "tests/support/user.h"

static const struct {
    const char *file, *options, *comment;
} sources[] = {
    {"add.s", "-D RACY", ";"},
    {"add_no_queue.asc", "", "//"},
    {"tilelang_add.py", "-- --racy", "#"},
};

/* Each makes `data` of `text`, and moves no line. `mark` starts a comment. */
static const char *const forms[] = {
    "text.replace('\\n', '\\r\\n').encode()",
    "b'\\xef\\xbb\\xbf' + text.encode()",
    "text.replace('    ', '\\t').encode()",
    /* The second byte of one character is a backslash. */
    ("(mark + ' coding: gbk' + text[text.index('\\n'):])"
     ".replace('\\n\\n', '\\n' + mark + ' 等待 癨 搬入完成\\n').encode('gbk')"),
};

static const char *races_in(const char *path, size_t source)
{
    const json_t *report =
        json_of(must(1, "ascsim run '%s' --json - %s", path, sources[source].options).out);
    Text lines = {.pool = pool};
    for (size_t i = 0; i < json_array_size(json_object_get(report, "findings")); i++)
        text_printf(&lines, "%s %s;", json_at(report, format(pool, "findings.%zu.message", i)),
                    json_at(report, format(pool, "findings.%zu.sites.0.line", i)));
    assert_contains(json_at(report, "findings.0.sites.0.file"), path);
    return text_string(&lines);
}

TEST(the_form_of_a_file_changes_no_finding)
{
    const char *file = sources[_i].file,
               *path = format(pool, "我的 算子/核 $函数%s", strchr(file, '.'));
    const char *expected = races_in(format(pool, "examples/%s", file), _i);
    must(0, "mkdir '我的 算子'");
    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        numpy(format(
            pool,
            "import re\ntext, mark = open('examples/%s').read(), '%s'\n"
            "text = re.sub(r'(?s)\\A/\\*.*?\\*/', lambda m: '\\n' * m[0].count('\\n'), text)\n"
            "open('%s', 'wb').write(%s)",
            file, sources[_i].comment, path, forms[form]));
        ck_assert_str_eq(races_in(path, _i), expected);
    }
}

/* Markup, a formula, a terminal's escape, a shell's substitution, and what ends a C comment. */
#define NAME "=a<b>&\\\"c\\\",]]>*/\\x1b[31m$(touch owned)%s\\\\"

TEST(users_text_stays_text)
{
    scratch_file("k.s", ".kernel \"" NAME "\"\n.param \"" NAME
                        "\", f32[64]\n.buffer a, UB, 256\n.code aiv\n"
                        "copy_gm_to_ubuf a, %0, len_burst=8 @1\nvabs.f32 a, a @2\n"
                        ".loc 1, \"" NAME "\", 1, 1, \"" NAME "\", \"" NAME "\", 0\n"
                        ".loc 2, \"" NAME "\", 2, 1, \"" NAME "\", \"" NAME "\", 0\n");
    Run run = must(1, "ascsim run k.s --witness --json r.json --sarif r.sarif --junit r.xml "
                      "--trace r.svg --csv r.csv --timeline --save saved");
    assert_lacks(run.err, "\033");
    must(1, "ascsim run k.s --trace t.json");
    assert_lacks(must(0, "ascsim fix k.s --severity race=note").err, "\033");
    numpy("import csv, json, os, xml.dom.minidom as dom\n"
          "start = '=a<b>&\"c\",]]>*/'\n"
          "assert json.load(open('r.json'))['launches'][0]['kernel'].startswith(start)\n"
          "json.load(open('r.sarif')), json.load(open('t.json'))\n"
          "for name in 'r.xml', 'r.svg':\n"
          "    page = dom.parse(name)\n"
          "    assert not page.getElementsByTagName('b') and 'a&lt;b&gt;' in page.toxml(), name\n"
          "rows = list(csv.reader(open('r.csv')))\n"
          "assert len(rows) > 1 and len({len(row) for row in rows}) == 1\n"
          "assert not any(cell.startswith('=') for row in rows for cell in row)\n"
          "assert not os.path.exists('owned') and len(os.listdir('saved')) == 1\n");
    must(0, "ascsim emit k.s -o k.cce");
    assert_contains(must(1, "ascsim run k.cce").err, "[race]");
    must(0, "ascsim build k.s -o k.bin && ascsim dis k.bin -o again.s && ascsim build again.s -o "
            "again.bin && cmp k.bin again.bin");
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, the_form_of_a_file_changes_no_finding, 0, COUNT_OF(sources));
    tcase_add_test(cases, users_text_stays_text);
}
