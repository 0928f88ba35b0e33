//! Entry points: their attributes, and the stage's inputs and outputs.

use wavec_source::Stage;

use crate::Profile;
use crate::checker::Checker;

/// Adds the entry points that the options ask for. Every declaration has been checked.
pub(crate) fn build(_checker: &mut Checker<'_>) {}

/// How the profile's name starts, as in `ps_6_0`.
pub(crate) fn profile_prefix(profile: Profile) -> &'static str {
    match profile {
        Profile::Stage(Stage::Vertex) => "vs",
        Profile::Stage(Stage::TessControl) => "hs",
        Profile::Stage(Stage::TessEvaluation) => "ds",
        Profile::Stage(Stage::Geometry) => "gs",
        Profile::Stage(Stage::Fragment) => "ps",
        Profile::Stage(Stage::Compute) => "cs",
        Profile::Stage(Stage::Task) => "as",
        Profile::Stage(Stage::Mesh) => "ms",
        Profile::Stage(_) | Profile::Library => "lib",
    }
}
