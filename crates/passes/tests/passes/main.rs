//! Tests of the passes: IR text in and out, random programs, and limits.

mod generate;
mod interpret;
mod limits;
mod snapshots;

use wavec_ir::Module;
use wavec_passes::Level;
use wavec_source::Diagnostics;

/// Runs the passes. Unless they report an error, the result must be valid and possible to emit.
fn run(module: &mut Module, level: Level) -> Diagnostics {
    wavec_ir::verify(module).unwrap_or_else(|fault| panic!("{fault}\n{module}"));
    let mut diagnostics = Diagnostics::default();
    wavec_passes::run(module, level, &mut diagnostics);
    if !diagnostics.has_errors() {
        wavec_ir::verify(module).unwrap_or_else(|fault| panic!("{fault}\n{module}"));
        let mut refusals = Diagnostics::default();
        let words = wavec_spirv::emit(module, &Default::default(), &mut refusals);
        assert!(words.is_some(), "{:?}\n{module}", refusals.as_slice());
    }
    diagnostics
}

/// `WAVEC_SEEDS` sets how many programs are tried.
#[test]
fn random_programs_store_the_same_values_from_the_same_lanes() {
    let seeds = std::env::var("WAVEC_SEEDS").map_or(500, |count| count.parse().unwrap());
    let mut stores = 0;
    for seed in 0..seeds {
        let mut original = generate::generate(seed);
        let inputs = [1, 2, 12, 32 + seed as u32];
        let expected = interpret::interpret(&mut original, inputs);
        stores += expected.iter().map(Vec::len).sum::<usize>();
        for level in [Level::None, Level::Full] {
            let mut module = original.clone();
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                assert_eq!(run(&mut module, level).as_slice(), []);
                assert!(interpret::interpret(&mut module, inputs) == expected, "{module}");
            }));
            assert!(outcome.is_ok(), "seed {seed} fails at {level:?}:\n{original}");
        }
    }
    assert!(stores as u64 > 10 * seeds, "the programs do too little");
}
