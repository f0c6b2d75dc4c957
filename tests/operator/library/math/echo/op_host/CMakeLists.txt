add_ops_compile_options(OP_NAME Echo OPTIONS --cce-auto-sync=off -DFROM_CMAKE=7) # -DFROM_CMAKE=1
add_ops_compile_options(OP_NAME Other OPTIONS -DFROM_CMAKE=2)
add_ops_compile_options(Echo COMPUTE_UNIT Ascend310P OPTIONS -DFROM_CMAKE=3)
