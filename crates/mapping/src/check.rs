//! The rules of a call that its signature can't state.

use wavec_ir::spirv::{BuiltIn, MemorySemantics};
use wavec_ir::{Effects, WaveOp};
use wavec_sema::Sema;
use wavec_sema::tree::{ExprId, ExprKind};
use wavec_source::{Code, Diagnostics, Language, Span, SpirvVersion, Stage};

use crate::{Action, Spelling};

impl Spelling {
    /// Whether this stage and SPIR-V version have the operation. If not, it says why.
    pub fn require_place(
        self,
        stage: Stage,
        spirv: SpirvVersion,
        span: Span,
        diagnostics: &mut Diagnostics,
    ) -> bool {
        let name = self.name;
        if !self.exists_in(stage) {
            let message = format!("`{name}` isn't available in {stage} shaders");
            diagnostics.error(Code::WrongStage, span, message);
            return false;
        }
        if self.operation.gate.needs_subgroups() && spirv < SpirvVersion::V1_3 {
            let message = format!("`{name}` needs SPIR-V 1.3");
            diagnostics.error(Code::NeedsTarget, span, message).help("target Vulkan 1.1 or later");
            return false;
        }
        true
    }

    pub fn exists_in(self, stage: Stage) -> bool {
        match self.operation.action {
            Action::Read(BuiltIn::SubgroupId | BuiltIn::NumSubgroups)
            | Action::MemoryBarrier(MemorySemantics::WORKGROUP_MEMORY) => stage.has_workgroups(),
            Action::IsHelper if self.language == Language::Glsl => stage == Stage::Fragment,
            _ => true,
        }
    }

    /// Completes a call that was resolved against [`row`](Self::row).
    pub fn finish_call(self, sema: &mut Sema<'_>, call: ExprId) -> ExprId {
        let ExprKind::Intrinsic(_, arguments) = sema.tree.exprs[call].kind else { return call };
        if let Action::Wave(WaveOp::Clustered(_)) | Action::ClusteredRotate = self.operation.action
            && let Some(&size) = sema.tree[arguments].last()
            && let Some(lanes) = sema.evaluate_integer(size)
            && lanes.count_ones() != 1
        {
            let message = format!("a cluster's size must be a power of two, not {lanes}");
            return sema.error(Code::InvalidArgument, sema.span(size), message);
        }
        // Constant operands don't make a constant result.
        sema.add_effects(call, Effects::CONVERGENT)
    }
}
