// A GLSL reduction with its two scans.
#define SCANS(T, NAME, AT, OP, IDENTITY) \
    FOLDS(T, subgroup##NAME(AT(lane)), AT(j), OP, IDENTITY, true) \
    FOLDS(T, subgroupInclusive##NAME(AT(lane)), AT(j), OP, IDENTITY, j <= lane) \
    FOLDS(T, subgroupExclusive##NAME(AT(lane)), AT(j), OP, IDENTITY, j < lane)
