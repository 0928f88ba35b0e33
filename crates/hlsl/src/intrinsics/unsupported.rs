//! The intrinsics that Vulkan has no counterpart of.

use wavec_ir::{Builder, Value};
use wavec_sema::builtin::Lowering::Whole;
use wavec_sema::lower::Call;
use wavec_sema::tree::ExprId;
use wavec_sema::{Component, Ty};
use wavec_source::Code;

use super::customs;
use super::site::Site;

customs! {
    "abort" "Ends the draw or dispatch. Not on Vulkan." => |site| refuse(site, Ty::VOID);
    "GetRenderTargetSampleCount" "How many samples a pixel has. Not on Vulkan."
        => |site| refuse(site, Ty::UINT);
    "GetRenderTargetSamplePosition" "Where in the pixel a sample is. Not on Vulkan."
        => |site| refuse(site, Ty::vector(Component::F32, 2));
    "ProcessIsolineTessFactors" "Rounds and corrects tessellation factors. Not on Vulkan."
        => |site| refuse(site, Ty::VOID);
    "ProcessTriTessFactorsAvg" "Rounds and corrects tessellation factors. Not on Vulkan."
        => |site| refuse(site, Ty::VOID);
    "ProcessTriTessFactorsMax" "Rounds and corrects tessellation factors. Not on Vulkan."
        => |site| refuse(site, Ty::VOID);
    "ProcessTriTessFactorsMin" "Rounds and corrects tessellation factors. Not on Vulkan."
        => |site| refuse(site, Ty::VOID);
    "ProcessQuadTessFactorsAvg" "Rounds and corrects tessellation factors. Not on Vulkan."
        => |site| refuse(site, Ty::VOID);
    "ProcessQuadTessFactorsMax" "Rounds and corrects tessellation factors. Not on Vulkan."
        => |site| refuse(site, Ty::VOID);
    "ProcessQuadTessFactorsMin" "Rounds and corrects tessellation factors. Not on Vulkan."
        => |site| refuse(site, Ty::VOID);
    "Process2DQuadTessFactorsAvg" "Rounds and corrects tessellation factors. Not on Vulkan."
        => |site| refuse(site, Ty::VOID);
    "Process2DQuadTessFactorsMax" "Rounds and corrects tessellation factors. Not on Vulkan."
        => |site| refuse(site, Ty::VOID);
    "Process2DQuadTessFactorsMin" "Rounds and corrects tessellation factors. Not on Vulkan."
        => |site| refuse(site, Ty::VOID);
    "GetRemainingRecursionLevels" "How much deeper a work graph may recurse. Not on Vulkan."
        => |site| refuse(site, Ty::UINT);
    "InterlockedCompareStoreFloatBitwise"
        "`InterlockedCompareStore` of a float's bits. On Vulkan, only for byte-address buffers."
        => |site| refuse(site, Ty::VOID);
    "InterlockedCompareExchangeFloatBitwise"
        "`InterlockedCompareExchange` of a float's bits. On Vulkan, only for byte-address buffers."
        => |site| refuse(site, Ty::VOID);
}

/// The error waits until an entry point reaches the call, as shared headers may have such calls.
fn refuse(site: &mut Site<'_, '_>, result: Ty) -> Option<ExprId> {
    fn lower(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
        let message = format!("`{}` has no counterpart in Vulkan", call.name);
        call.diagnostics.error(Code::Unsupported, call.span, message);
        b.undefined(call.result)
    }
    Some(site.finish(&[], &[], result, Whole(lower)))
}
