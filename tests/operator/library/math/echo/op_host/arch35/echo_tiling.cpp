#error "this is for another chip"
IMPL_OP_OPTILING(Echo).Tiling(Tile);
