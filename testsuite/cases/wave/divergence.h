// Which lanes are active must follow the source, also after inlining and optimisation. COUNT()
// counts them, and FIRST(x) reads the first of them.

uint keyAt(uint j) { return noise(j, 8u) % 3u; }

uint countUnlessZero(uint key) {
    if (key == 0u) return 0u;
    for (uint i = 0u; i < 3u; ++i)
        if (i == key) return COUNT();
    return 99u;
}

// The lanes that returned early are back.
uint countAfterCall(uint key) {
    uint ignored = countUnlessZero(key);
    return COUNT() + (ignored == 99u ? 1u : 0u);
}

uint countInEqualBranches(bool left) {
    uint count;
    if (left) count = COUNT();
    else count = COUNT();
    return count;
}

uint countInsideAndOutside(bool inside) {
    uint outer = COUNT(), inner = 0u;
    if (inside) inner = COUNT();
    return outer - inner;
}

// The count is used only in the branch, but must not be made there.
uint countBeforeBranch(bool inside) {
    uint count = COUNT();
    if (inside) return count;
    return 0u;
}

// It looks invariant, but lanes leave the loop.
uint countInLastIteration(uint key) {
    uint count = 0u;
    for (uint i = 0u; i <= key; ++i) count = COUNT();
    return count;
}

uint countBeforeBreak(uint key) {
    uint count = 0u;
    for (;;) {
        if (FIRST(key) == key) {
            count = COUNT();
            break;
        }
    }
    return count;
}

uint countAfterContinue(uint key) {
    uint count = 0u;
    for (uint i = 0u; i < 3u; ++i) {
        if (i != key) continue;
        count += COUNT();
    }
    return count;
}

uint countInCases(uint key) {
    switch (key) {
    case 0u: return COUNT();
    case 1u: return COUNT();
    default: return COUNT();
    }
}

#define COUNTS(CALL, AMONG) FOLDS(uint, CALL, 1u, PLUS, 0, AMONG)

void compare() {
    uint key = keyAt(lane);
    bool flag = boolAt(lane);
    COUNTS(countUnlessZero(key), key != 0u && keyAt(j) == key)
    COUNTS(countAfterCall(key), true)
    COUNTS(countInEqualBranches(flag), boolAt(j) == flag)
    COUNTS(countInsideAndOutside(flag), !(flag && boolAt(j)))
    COUNTS(countBeforeBranch(flag), flag)
    COUNTS(countInLastIteration(key), keyAt(j) >= key)
    COUNTS(countBeforeBreak(key), keyAt(j) == key)
    COUNTS(countAfterContinue(key), keyAt(j) == key)
    COUNTS(countInCases(key), keyAt(j) == key)
    COUNTS(flag ? COUNT() : 0u, flag && boolAt(j))
}
