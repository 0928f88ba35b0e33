use expect_test::expect;

use crate::{glsl, hlsl};

#[test]
fn rescanning_stops_at_a_macros_own_name() {
    hlsl(
        "#define id(x) x
        #define alias id
        #define me me + you
        #define you me
        #define ping(x) x pong
        #define pong(x) x ping
        #define open id(open
        alias(1) id id(id)(2) id(me)
        ping(1)(2)(3)
        open)",
    )
    .gives(expect![[r#"
        1 id id(2) me + me
        1 2 3 pong
        open"#]]);
}

#[test]
fn arguments_split_at_outer_commas() {
    hlsl(
        "#define F(a, b) [a|b]\n#define PAIR 1, 2\n#define G(x) F(x)
        F((a, b), c) F(,) G(PAIR) F\n(x,\ny)",
    )
    .gives(expect!["[(a, b)|c] [|] [1|2] [x|y]"]);
}

#[test]
fn pasting() {
    let text = "#define CAT(a, b) a ## b
        #define CAT3(a, b, c) [a##b##c]
        #define LATE(a, b) CAT(a, b)
        #define N 4
        #define vecN found
        CAT(vec, N) LATE(vec, N) CAT(size, 2D) CAT(1.0, f) CAT(<, <=) CAT(a b, c d)
        CAT3(,,) CAT3(a,,c) CAT3(,b,c) CAT3(a,b,) CAT3(,,c)";
    glsl(text).gives(expect![[r#"
        found vec4 size2D 1.0f <<= a bc d
        [] [ac] [bc] [ab] [c]"#]]);
    hlsl("#define CAT(a, b) a##b\n#define N 4\nCAT(float, N)")
        .with(|options| options.expand_before_pasting = true)
        .gives(expect!["float4"]);
    hlsl("#define CAT(a, b) a##b\nCAT(+, a) CAT(/, /)").reports(expect![[r#"
        src/main:2:1: Error: pasting `+` and `a` gives no token
        src/main:2:11: Error: pasting `/` and `/` gives no token"#]]);
}

#[test]
fn quoting() {
    let text = "#define S(x) #x\n#define N 4\nS( a  +\nb ) S(\"q\\n\") S() S(N)";
    hlsl(text).gives(expect![[r#""a + b" "\"q\\n\"" "" "N""#]]);
    glsl(text).gives(expect![[r#"
        "a + b" "\"q\\n\"" "4"
        src/main:4:14: Error: macro `S` takes 1 argument, not 0"#]]);
}

#[test]
fn variadic() {
    hlsl(
        "#define A(...) a(__VA_ARGS__)
        #define B(x, ...) b(x, ## __VA_ARGS__)
        #define C(x, rest...) c(#rest)
        A() A(1, (2, 3)) B(1) B(1,) B(1, 2, 3) C(1, 2, 3)",
    )
    .gives(expect![[r#"a() a(1, (2, 3)) b(1) b(1) b(1, 2, 3) c("2, 3")"#]]);
    glsl("#define A(...)").reports(expect![[r#"
        src/main:1:11: Error: this language has no variadic macros"#]]);
}

#[test]
fn directives_among_arguments() {
    let text = "#define F(x) [x]\nF(\n#ifdef F\n1\n#else\n2\n#endif\n)";
    hlsl(text).gives(expect!["[1]"]);
    glsl(text).reports(expect![[r#"
        src/main:3:1: Error: this directive is inside the arguments of `F`
        src/main:5:1: Error: this directive is inside the arguments of `F`"#]]);
}

#[test]
fn wrong_uses() {
    let text = "#define F(x) x\n#define G() 1\nF()\nF(1, 2)\nG(1)\nF(";
    hlsl(text).reports(expect![[r#"
        src/main:4:1: Error: macro `F` takes 1 argument, not 2
        src/main:5:1: Error: macro `G` takes 0 arguments, not 1
        src/main:6:1: Error: the arguments of macro `F` have no `)`"#]]);
    glsl(text).reports(expect![[r#"
        src/main:3:1: Error: macro `F` takes 1 argument, not 0
        src/main:4:1: Error: macro `F` takes 1 argument, not 2
        src/main:5:1: Error: macro `G` takes 0 arguments, not 1
        src/main:6:1: Error: the arguments of macro `F` have no `)`"#]]);
}

#[test]
fn wrong_definitions() {
    glsl(
        "#define\n#define 1\n#define A(\n#define B(x y)\n#define C(x, x)\n#define D ## a\n\
         #define E(x) #y\n#define defined\n#undef GL_ES\n#undef A b",
    )
    .reports(expect![[r#"
        src/main:1:1: Error: expected a macro's name after this
        src/main:2:9: Error: expected a macro's name, found `1`
        src/main:3:10: Error: expected a parameter's name after this
        src/main:4:13: Error: expected `)`, found `y`
        src/main:5:14: Error: two parameters are named `x`
        src/main:6:11: Error: `##` needs a token on each side
        src/main:7:14: Error: `#` must be followed by a parameter
        src/main:8:9: Error: `defined` is reserved, and can't be defined or undefined
        src/main:9:8: Error: `GL_ES` is reserved, and can't be defined or undefined
        src/main:10:10: Error: extra tokens at the end of the directive"#]]);
}

#[test]
fn redefinition() {
    let text = "#define A a + b\n#define A  a /**/ + b\n#define A a+b\nA";
    hlsl(text).gives(expect![[r#"
        a+b
        src/main:3:9: Warning: macro `A` is defined again, differently"#]]);
    glsl(text).reports(expect!["src/main:3:9: Error: macro `A` is defined again, differently"]);
}

#[test]
fn built_in() {
    let text =
        "#define L(x) x __LINE__\n__FILE__ __VERSION__ __COUNTER__ __COUNTER__ L(\n__LINE__\n)";
    hlsl(text).gives(expect![[r#""src/main" __VERSION__ 0 1 3 4"#]]);
    glsl(format!("#version 450\n{text}")).gives(expect![[r#"
        #version 450
        0 450 __COUNTER__ __COUNTER__ 4 5"#]]);
}

#[test]
fn a_counter_in_an_argument_counts_once() {
    hlsl("#define TWICE(x) x x\nTWICE(__COUNTER__) __COUNTER__").gives(expect!["0 0 1"]);
}

#[test]
fn predefined_macros_follow_the_version_and_can_be_hidden() {
    glsl("#version 310 es\nGL_ES VULKAN\n#undef VULKAN\nVULKAN").gives(expect![[r#"
        #version 310 es
        1 100
        VULKAN"#]]);
    glsl("#version 450\nGL_ES").gives(expect![[r#"
        #version 450
        GL_ES"#]]);
}

#[test]
fn options_define_in_order() {
    let flags = ["-DA", "-DB=2 + C", "-DC=3", "-DF(x)=[x]", "-DD", "-UD"];
    for (job, expected) in
        [(hlsl as fn(_) -> _, expect!["(1) 2 + 3 [1] D"]), (glsl, expect!["() 2 + 3 [1] D"])]
    {
        flags.iter().fold(job("(A) B F(1) D"), |job, flag| job.flag(flag)).gives(expected);
    }
}
