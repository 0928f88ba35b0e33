//! Turns each `grammars/NAME/grammar.js` into its committed C parser.

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Write nothing, and fail if a committed file is stale
    #[arg(long)]
    check: bool,
}

/// Runs this command again in a build that has the generator.
#[cfg(not(feature = "generate"))]
pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let status = std::process::Command::new(env!("CARGO"))
        .current_dir(crate::root())
        .args(["run", "--quiet", "--package", "xtask", "--features", "generate", "--", "generate"])
        .args(args.check.then_some("--check"))
        .status()?;
    std::process::exit(status.code().unwrap_or(1))
}

#[cfg(feature = "generate")]
pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    use std::fs;

    use anyhow::{Context, ensure};
    use tree_sitter_generate::{
        OptLevel, PARSER_HEADER, generate_parser_for_grammar, load_grammar_file,
    };

    let grammars = crate::root().join("grammars");
    let mut files = vec![("include/tree_sitter/parser.h".to_owned(), PARSER_HEADER.to_owned())];
    for name in ["glsl", "hlsl"] {
        let grammar = load_grammar_file(&grammars.join(name).join("grammar.js"), None)
            .with_context(|| format!("can't run grammars/{name}/grammar.js with Node"))?;
        let (_, parser) =
            generate_parser_for_grammar(&grammar, None, OptLevel::default(), &mut Vec::new())
                .with_context(|| format!("can't generate the {name} parser"))?;
        files.push((format!("{name}/parser.c"), parser));
    }
    for (name, text) in files {
        let path = grammars.join(&name);
        if fs::read_to_string(&path).is_ok_and(|committed| committed == text) {
            continue;
        }
        ensure!(!args.check, "grammars/{name} is stale: run `cargo xtask generate`");
        fs::write(&path, text).with_context(|| format!("can't write grammars/{name}"))?;
    }
    Ok(())
}
