#pragma once

// Makes libtorch take its large CPU blocks from an arena that reuses them. See arena.cpp.
void installArena();
