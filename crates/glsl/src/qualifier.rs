//! Reads a declaration's qualifiers. Those inside `layout(…)` have a module of their own.

use wavec_ir::Decoration;
use wavec_ir::spirv::{self, StorageClass};
use wavec_sema::tree::{Precision, Traits};
use wavec_sema::{Ty, TyKind};
use wavec_source::{Code, Span, Stage};
use wavec_syntax::ast;

use crate::Checker;
use crate::expression::PACK_420;
use crate::extension::Extension::{self, *};
use crate::gate::{Gate, Stages};
use crate::inline_spirv::INLINE_SPIRV;
use crate::opaque::ImageClass;

bitflags::bitflags! {
    /// Qualifiers that are a single word.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Words: u64 {
        const CONST = 1;
        const IN = 1 << 1;
        const OUT = 1 << 2;
        const UNIFORM = 1 << 3;
        const BUFFER = 1 << 4;
        const SHARED = 1 << 5;
        const TASK_PAYLOAD = 1 << 6;
        const RAY_PAYLOAD = 1 << 7;
        const RAY_PAYLOAD_IN = 1 << 8;
        const CALLABLE_DATA = 1 << 9;
        const CALLABLE_DATA_IN = 1 << 10;
        const HIT_ATTRIBUTE = 1 << 11;
        const STORAGE = ((1 << 12) - 1) | Words::SPIRV_STORAGE.bits();

        const FLAT = 1 << 12;
        const SMOOTH = 1 << 13;
        const NO_PERSPECTIVE = 1 << 14;
        const INTERPOLATION = 0b111 << 12;
        const CENTROID = 1 << 15;
        const SAMPLE = 1 << 16;
        const PATCH = 1 << 17;
        const AUXILIARY = 0b111 << 15;
        const PER_VERTEX = 1 << 18;
        const PER_PRIMITIVE = 1 << 19;
        const INVARIANT = 1 << 20;
        /// All that only apply to a stage's inputs and outputs.
        const INTERFACE = 0b1_1111_1111 << 12;

        const READ_ONLY = 1 << 21;
        const WRITE_ONLY = 1 << 22;
        const RESTRICT = 1 << 23;
        const VOLATILE = 1 << 24;
        const NON_PRIVATE = 1 << 25;
        const NON_TEMPORAL = 1 << 26;
        const COHERENT = 1 << 27;
        const DEVICE_COHERENT = 1 << 28;
        const QUEUE_COHERENT = 1 << 29;
        const WORKGROUP_COHERENT = 1 << 30;
        const SUBGROUP_COHERENT = 1 << 31;
        const SHADER_CALL_COHERENT = 1 << 32;
        const COHERENCE = 0b11_1111 << 27;
        const MEMORY = 0b1111_1111_1111 << 21;

        const PRECISE = 1 << 33;
        const NON_UNIFORM = 1 << 34;

        const SPIRV_STORAGE = 1 << 35;
        const SPIRV_DECORATE = 1 << 36;
        const SPIRV_MODE = 1 << 37;
        const SPIRV_INSTRUCTION = 1 << 38;
        const SPIRV_REFERENCE = 1 << 39;
        const SPIRV_LITERAL = 1 << 40;
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Qualifiers<'a> {
    pub(crate) words: Words,
    pub(crate) precision: Precision,
    pub(crate) written: &'a [ast::Qualifier],
}

impl Words {
    pub(crate) fn storage(self) -> Words {
        self & Words::STORAGE
    }

    /// Where a global variable with this storage qualifier lives, unless its layout says more.
    pub(crate) fn storage_class(self) -> StorageClass {
        match self.storage() {
            Words::IN => StorageClass::Input,
            Words::OUT => StorageClass::Output,
            Words::UNIFORM => StorageClass::Uniform,
            Words::BUFFER => StorageClass::StorageBuffer,
            Words::SHARED => StorageClass::Workgroup,
            Words::TASK_PAYLOAD => StorageClass::TaskPayloadWorkgroupEXT,
            Words::RAY_PAYLOAD => StorageClass::RayPayloadKHR,
            Words::RAY_PAYLOAD_IN => StorageClass::IncomingRayPayloadKHR,
            Words::CALLABLE_DATA => StorageClass::CallableDataKHR,
            Words::CALLABLE_DATA_IN => StorageClass::IncomingCallableDataKHR,
            Words::HIT_ATTRIBUTE => StorageClass::HitAttributeKHR,
            _ => StorageClass::Private,
        }
    }

    #[inline]
    pub(crate) fn traits(self) -> Traits {
        const TRAITS: [(Words, Traits); 12] = [
            (Words::READ_ONLY, Traits::READ_ONLY),
            (Words::WRITE_ONLY, Traits::WRITE_ONLY),
            (Words::VOLATILE, Traits::VOLATILE),
            (Words::NON_PRIVATE, Traits::NON_PRIVATE),
            (Words::COHERENT.union(Words::QUEUE_COHERENT), Traits::QUEUE_COHERENT),
            (Words::DEVICE_COHERENT, Traits::DEVICE_COHERENT),
            (Words::WORKGROUP_COHERENT, Traits::WORKGROUP_COHERENT),
            (Words::SUBGROUP_COHERENT, Traits::SUBGROUP_COHERENT),
            (Words::SHADER_CALL_COHERENT, Traits::SHADER_CALL_COHERENT),
            (Words::NON_TEMPORAL, Traits::NON_TEMPORAL),
            (Words::PRECISE, Traits::PRECISE),
            (Words::NON_UNIFORM, Traits::NON_UNIFORM),
        ];
        if (self - Words::STORAGE).is_empty() {
            return Traits::empty();
        }
        TRAITS.iter().filter(|(words, _)| self.intersects(*words)).map(|it| it.1).collect()
    }

    pub(crate) fn decorations(self) -> Vec<Decoration> {
        use spirv::Decoration::*;
        const DECORATIONS: [(Words, spirv::Decoration); 13] = [
            (Words::FLAT, Flat),
            (Words::NO_PERSPECTIVE, NoPerspective),
            (Words::CENTROID, Centroid),
            (Words::SAMPLE, Sample),
            (Words::PATCH, Patch),
            (Words::PER_VERTEX, PerVertexKHR),
            (Words::PER_PRIMITIVE, PerPrimitiveEXT),
            (Words::INVARIANT, Invariant),
            (Words::READ_ONLY, NonWritable),
            (Words::WRITE_ONLY, NonReadable),
            (Words::RESTRICT, Restrict),
            (Words::VOLATILE, Volatile),
            (Words::COHERENCE.union(Words::VOLATILE), Coherent),
        ];
        let present = DECORATIONS.iter().filter(|(words, _)| self.intersects(*words));
        present.map(|&(_, kind)| Decoration::flag(kind)).collect()
    }
}

const fn ray(stages: &[Stage]) -> Gate {
    Gate::extension(&[GL_EXT_ray_tracing]).only(Stages::of(stages))
}

pub(crate) const GPU_SHADER5: &[Extension] =
    &[GL_ARB_gpu_shader5, GL_EXT_gpu_shader5, GL_OES_gpu_shader5];

/// What a word means, and where.
pub(crate) fn lookup(word: &str) -> Option<(Words, &'static Gate)> {
    use Stage::*;
    const MEMORY: Gate = Gate::since(420, 310)
        .or(&[GL_ARB_shader_image_load_store, GL_ARB_shader_storage_buffer_object]);
    const SCOPES: Gate = Gate::extension(&[GL_KHR_memory_scope_semantics]);
    const MESH: Gate = Gate::extension(&[GL_EXT_mesh_shader]);
    const BUFFER: Gate = Gate::since(430, 310).or(&[GL_ARB_shader_storage_buffer_object]);
    const SHARED: Gate =
        Gate::since(430, 310).or(&[GL_ARB_compute_shader]).only(Stages::WORKGROUPS);
    const NO_PERSPECTIVE: Gate = Gate::desktop(0).or(&[GL_NV_shader_noperspective_interpolation]);
    const SAMPLE: Gate =
        Gate::since(400, 320).or(&[GL_ARB_gpu_shader5, GL_OES_shader_multisample_interpolation]);
    const PATCH: Gate =
        crate::directive::stage_gate(TessControl).only(Stages::of(&[TessControl, TessEvaluation]));
    const PER_VERTEX: Gate =
        Gate::extension(&[GL_EXT_fragment_shader_barycentric]).only(Stages::FRAGMENT);
    const PER_PRIMITIVE: Gate = MESH.only(Stages::of(&[Mesh, Fragment]));
    const TASK_PAYLOAD: Gate = MESH.only(Stages::of(&[Task, Mesh]));
    const PRECISE: Gate = Gate::since(400, 320).or(GPU_SHADER5);
    const NON_UNIFORM: Gate = Gate::extension(&[GL_EXT_nonuniform_qualifier]);
    const NON_TEMPORAL: Gate = Gate::extension(&[GL_EXT_nontemporal_keyword]);
    const SHADER_CALL: Gate = Gate::extension(&[GL_EXT_ray_tracing]);
    const PAYLOAD: Gate = ray(&[RayGeneration, AnyHit, ClosestHit, Miss]);
    const PAYLOAD_IN: Gate = ray(&[AnyHit, ClosestHit, Miss]);
    const CALLABLE: Gate = ray(&[RayGeneration, ClosestHit, Miss, Callable]);
    const CALLABLE_IN: Gate = ray(&[Callable]);
    const HIT_ATTRIBUTE: Gate = ray(&[Intersection, AnyHit, ClosestHit]);
    Some(match word {
        "const" => (Words::CONST, &Gate::ALWAYS),
        "in" => (Words::IN, &Gate::ALWAYS),
        "out" => (Words::OUT, &Gate::ALWAYS),
        "inout" => (Words::IN | Words::OUT, &Gate::ALWAYS),
        "uniform" => (Words::UNIFORM, &Gate::ALWAYS),
        "buffer" => (Words::BUFFER, &BUFFER),
        "shared" => (Words::SHARED, &SHARED),
        "taskPayloadSharedEXT" => (Words::TASK_PAYLOAD, &TASK_PAYLOAD),
        "rayPayloadEXT" => (Words::RAY_PAYLOAD, &PAYLOAD),
        "rayPayloadInEXT" => (Words::RAY_PAYLOAD_IN, &PAYLOAD_IN),
        "callableDataEXT" => (Words::CALLABLE_DATA, &CALLABLE),
        "callableDataInEXT" => (Words::CALLABLE_DATA_IN, &CALLABLE_IN),
        "hitAttributeEXT" => (Words::HIT_ATTRIBUTE, &HIT_ATTRIBUTE),
        "flat" => (Words::FLAT, &Gate::ALWAYS),
        "smooth" => (Words::SMOOTH, &Gate::ALWAYS),
        "noperspective" => (Words::NO_PERSPECTIVE, &NO_PERSPECTIVE),
        "centroid" => (Words::CENTROID, &Gate::ALWAYS),
        "sample" => (Words::SAMPLE, &SAMPLE),
        "patch" => (Words::PATCH, &PATCH),
        "pervertexEXT" => (Words::PER_VERTEX, &PER_VERTEX),
        "perprimitiveEXT" => (Words::PER_PRIMITIVE, &PER_PRIMITIVE),
        "invariant" => (Words::INVARIANT, &Gate::ALWAYS),
        "readonly" => (Words::READ_ONLY, &MEMORY),
        "writeonly" => (Words::WRITE_ONLY, &MEMORY),
        "restrict" => (Words::RESTRICT, &MEMORY),
        "volatile" => (Words::VOLATILE, &MEMORY),
        "coherent" => (Words::COHERENT, &MEMORY),
        "nonprivate" => (Words::NON_PRIVATE, &SCOPES),
        "nontemporal" => (Words::NON_TEMPORAL, &NON_TEMPORAL),
        "devicecoherent" => (Words::DEVICE_COHERENT, &SCOPES),
        "queuefamilycoherent" => (Words::QUEUE_COHERENT, &SCOPES),
        "workgroupcoherent" => (Words::WORKGROUP_COHERENT, &SCOPES),
        "subgroupcoherent" => (Words::SUBGROUP_COHERENT, &SCOPES),
        "shadercallcoherent" => (Words::SHADER_CALL_COHERENT, &SHADER_CALL),
        "precise" => (Words::PRECISE, &PRECISE),
        "nonuniformEXT" => (Words::NON_UNIFORM, &NON_UNIFORM),
        "spirv_storage_class" => (Words::SPIRV_STORAGE, &INLINE_SPIRV),
        "spirv_decorate" | "spirv_decorate_id" | "spirv_decorate_string" => {
            (Words::SPIRV_DECORATE, &INLINE_SPIRV)
        }
        "spirv_execution_mode" | "spirv_execution_mode_id" => (Words::SPIRV_MODE, &INLINE_SPIRV),
        "spirv_instruction" => (Words::SPIRV_INSTRUCTION, &INLINE_SPIRV),
        "spirv_by_reference" => (Words::SPIRV_REFERENCE, &INLINE_SPIRV),
        "spirv_literal" => (Words::SPIRV_LITERAL, &INLINE_SPIRV),
        _ => return None,
    })
}

impl<'a> Checker<'a> {
    pub(crate) fn qualifiers(&mut self, written: &'a [ast::Qualifier]) -> Qualifiers<'a> {
        let mut qualifiers = Qualifiers { written, ..Qualifiers::default() };
        for qualifier in written {
            let (word, span) = self.name(qualifier.word);
            let precision = match word.as_str() {
                "layout" => continue,
                "highp" => Precision::High,
                "mediump" => Precision::Medium,
                "lowp" => Precision::Low,
                word => {
                    qualifiers.words |= self.word(word, qualifiers.words, span);
                    continue;
                }
            };
            if std::mem::replace(&mut qualifiers.precision, precision) != Precision::None {
                self.report(Code::InvalidQualifier, span, "there is a precision already");
            }
        }
        if written.len() > 1 && !self.is_open(Gate { es: 310, ..PACK_420 }) {
            self.check_order(written);
        }
        qualifiers
    }

    fn check_order(&mut self, written: &[ast::Qualifier]) {
        const ORDER: [Words; 6] = [
            Words::PRECISE,
            Words::INVARIANT,
            Words::INTERPOLATION,
            Words::AUXILIARY,
            Words::CONST,
            Words::STORAGE,
        ];
        let mut latest = 0;
        for qualifier in written {
            let (word, span) = self.name(qualifier.word);
            let rank = match self.meaning_of(word.as_str()) {
                Some((words, _)) => ORDER.iter().position(|group| group.intersects(words)),
                None => (word.as_str() != "layout").then_some(ORDER.len()),
            };
            if rank.is_some_and(|rank| rank < std::mem::replace(&mut latest, rank)) {
                self.require_feature(PACK_420, &format!("`{word}` after these qualifiers"), span);
            }
        }
    }

    fn word(&mut self, word: &str, earlier: Words, span: Span) -> Words {
        let Some((words, gate)) = self.meaning_of(word) else {
            let message = format!("`{word}` isn't available in Vulkan GLSL of this version");
            self.report(Code::InvalidQualifier, span, message);
            return Words::empty();
        };
        self.require(*gate, word, span);
        let groups = [Words::STORAGE, Words::INTERPOLATION, Words::AUXILIARY, Words::COHERENCE];
        let rivals = groups.into_iter().find(|group| group.intersects(words)).unwrap_or(words);
        let both = (earlier | words) & rivals;
        let is_parameter = both == Words::CONST | Words::IN || both == Words::IN | Words::OUT;
        let earlier = earlier - (Words::SPIRV_DECORATE | Words::SPIRV_MODE);
        if earlier.intersects(words) || earlier.intersects(rivals) && !is_parameter {
            let message = format!("`{word}` conflicts with an earlier qualifier");
            self.report(Code::InvalidQualifier, span, message);
            return Words::empty();
        }
        words
    }

    fn meaning_of(&self, word: &str) -> Option<(Words, &'static Gate)> {
        lookup(word).or_else(|| {
            let words = match (word, self.stage()) {
                _ if self.is_es() || self.version.number >= 420 => return None,
                ("attribute", Stage::Vertex) | ("varying", Stage::Fragment) => Words::IN,
                ("varying", Stage::Vertex) => Words::OUT,
                _ => return None,
            };
            Some((words, &Gate::ALWAYS))
        })
    }

    /// Reports the qualifiers that aren't `allowed` on `what`.
    #[inline]
    pub(crate) fn allow_only(&mut self, qualifiers: &Qualifiers, allowed: Words, what: &str) {
        if !allowed.contains(qualifiers.words) {
            self.refuse(qualifiers, qualifiers.words - allowed, what);
        }
    }

    #[cold]
    fn refuse(&mut self, qualifiers: &Qualifiers, refused: Words, what: &str) {
        for qualifier in qualifiers.written {
            let (word, span) = self.name(qualifier.word);
            if self.meaning_of(word.as_str()).is_some_and(|(words, _)| words.intersects(refused)) {
                let message = format!("`{word}` doesn't apply to {what}");
                self.report(Code::InvalidQualifier, span, message);
            }
        }
    }

    /// The traits of a variable or parameter outside any block.
    pub(crate) fn variable_traits(&mut self, qualifiers: &Qualifiers, ty: Ty) -> Traits {
        let words = qualifiers.words;
        if !words.intersects(Words::MEMORY) {
            return words.traits();
        }
        let element = self.sema.tree.types.innermost(ty);
        match self.sema.kind(element) {
            TyKind::Error => {}
            // They describe what it points to, and the block's own qualifiers say the same.
            TyKind::Reference(_) => return (words - Words::MEMORY).traits(),
            _ if self.image_type(element).is_some_and(|it| it.class == ImageClass::Storage) => {}
            // Nothing else can reach a local variable, so they say nothing about it.
            _ if !self.is_global() && element.numeric().is_some() => {
                return (words - Words::MEMORY).traits();
            }
            _ if words.contains(Words::SHARED) => {}
            _ if self.is_descriptor(element) && words & Words::MEMORY == Words::NON_PRIVATE => {}
            _ => {
                let what = format!("a `{}` here", self.sema.type_name(ty));
                self.allow_only(qualifiers, !Words::MEMORY | Words::NON_TEMPORAL, &what);
            }
        }
        words.traits()
    }
}
