//! Writes the end of `docs/glsl.md` from the tables. `UPDATE_EXPECT=1` brings it up to date.

use wavec_source::Stage;

use crate::directive::{DESKTOP_VERSIONS, ES_VERSIONS, stage_gate};
use crate::extension::{EXTENSIONS, NEVER};

const MARKER: &str = "<!-- The rest is generated from the tables in crates/glsl. -->\n";

fn since(least: u16, versions: &[u16]) -> String {
    if least == NEVER { String::new() } else { least.max(versions[0]).to_string() }
}

fn names(names: impl Iterator<Item = &'static str>) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

fn tables() -> String {
    use Stage::*;
    let list =
        |versions: &[u16]| versions.iter().map(u16::to_string).collect::<Vec<_>>().join(", ");
    let mut text = format!(
        "\n## Versions and stages\n\nDesktop GLSL {}, with the core profile. GLSL ES {}.\n\n",
        list(DESKTOP_VERSIONS),
        list(ES_VERSIONS),
    );
    text += "| Stage | From desktop | From ES | Or with |\n|---|---|---|---|\n";
    let graphics = [Vertex, TessControl, TessEvaluation, Geometry, Fragment, Compute, Task, Mesh];
    let rays = [RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable];
    for stage in graphics.into_iter().chain(rays) {
        let gate = stage_gate(stage);
        let (desktop, es) = (since(gate.desktop, DESKTOP_VERSIONS), since(gate.es, ES_VERSIONS));
        let extensions = names(gate.extensions.iter().map(|it| it.name));
        text += &format!("| {stage} | {desktop} | {es} | {extensions} |\n");
    }
    text += "\n## Extensions\n\n| Extension | From desktop | From ES | Macro | Also enables |\n";
    text += "|---|---|---|---|---|\n";
    for extension in EXTENSIONS {
        let desktop = since(extension.desktop, DESKTOP_VERSIONS);
        let es = since(extension.es, ES_VERSIONS);
        let has_macro = match (extension.has_macro(false), extension.has_macro(true)) {
            (true, true) => "both",
            (true, false) => "desktop",
            (false, true) => "ES",
            (false, false) => "",
        };
        let implied = names(extension.implied.iter().map(|it| it.describe().name));
        text += &format!("| `{}` | {desktop} | {es} | {has_macro} | {implied} |\n", extension.name);
    }
    text
}

#[test]
fn the_manual_has_the_current_tables() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/glsl.md");
    let manual = std::fs::read_to_string(path).expect("the manual can be read");
    let (prose, _) = manual.split_once(MARKER).expect("the manual has the marker");
    expect_test::expect_file![path].assert_eq(&format!("{prose}{MARKER}{}", tables()));
}
