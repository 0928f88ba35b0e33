//! Tests of folding, the text form and the verifier.

mod fold;
mod text;
mod verify;

fn parse(text: &str) -> wavec_ir::Module {
    text.parse().unwrap_or_else(|error| panic!("{error} in:\n{text}"))
}
