//! The choices that the IR leaves to emission.

use wavec_source::{Language, SourceMap};

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Whether to write `OpName` and `OpMemberName`.
    pub names: bool,
    /// Resolves each instruction's position, to write `OpLine` and the text of the files.
    pub lines: Option<&'a SourceMap>,
    /// For `OpSource`: the language and its version, such as 460 or, for shader model 6.6, 660.
    pub source: Option<(Language, u32)>,
    /// The only extensions that the module may declare. `KHR` stands for all `SPV_KHR_` ones.
    pub allowed_extensions: Option<&'a [String]>,
    pub discard: Discard,
}

/// What [`Op::Discard`](wavec_ir::Op::Discard) becomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Discard {
    /// A demotion from SPIR-V 1.6, or where the allowed extensions name it. Otherwise `OpKill`.
    #[default]
    ByTarget,
    /// Always a demotion to a helper invocation, which is an extension before SPIR-V 1.6.
    Demote,
    /// Always the end of the invocation.
    Terminate,
}
