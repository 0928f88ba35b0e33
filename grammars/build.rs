//! Compiles the generated parsers.

fn main() {
    let parsers = ["glsl/parser.c", "hlsl/parser.c"];
    for parser in parsers {
        println!("cargo::rerun-if-changed={parser}");
    }
    cc::Build::new()
        .std("c11")
        .opt_level(3)
        .warnings(false)
        .include("include")
        .files(parsers)
        .compile("wavec-grammars");
}
