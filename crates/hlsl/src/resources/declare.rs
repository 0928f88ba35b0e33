//! Declares the global variables that the host provides.

use wavec_ir::spirv::{ImageFormat, StorageClass};
use wavec_ir::{self as ir, ConstantKind};
use wavec_sema::tree::{ExprId, Global, Storage, Traits, Variable, VariableId};
use wavec_sema::{Shape, Ty, TyKind};
use wavec_source::{Code, Span};

use super::binding::Request;
use super::constants::{self, OpenBuffer};
use super::kinds::{Family, Kind, Resource, Usage};
use super::{format, offsets};
use crate::checker::Checker;
use crate::declaration::Declaration;
use crate::modifiers::Modifiers;

/// Something that takes bindings.
pub(super) enum Declared {
    Variable(VariableId, Request, Qualities),
    /// A buffer takes its turn after the resources that are declared inside it, so only its last
    /// mention counts.
    Buffer(OpenBuffer),
}

/// What a declaration says of its descriptors, beside their type and their place.
#[derive(Clone, Copy, Default)]
pub(super) struct Qualities {
    pub(super) format: Option<ImageFormat>,
    pub(super) attachment: Option<u32>,
    pub(super) is_coherent: bool,
    pub(super) is_combined: bool,
}

/// A global variable that is neither `static` nor `groupshared`.
pub(crate) fn declare_global(
    checker: &mut Checker<'_>,
    declaration: Declaration,
    initializer: Option<ExprId>,
) -> VariableId {
    if declaration.attribute("vk::constant_id").is_some() {
        return declare_specialization(checker, &declaration, initializer);
    }
    let inline = inline_class(checker, &declaration);
    if inline.is_none() && !checker.holds_resource(declaration.ty) {
        return constants::declare_loose(checker, declaration, initializer);
    }
    checker.ignore_initializer(initializer);
    let id = checker.host_variable(&declaration);
    match inline {
        Some(class) => declare_inline(checker, id, &declaration, class),
        None => declare_resource(checker, id, &declaration),
    }
    id
}

impl Checker<'_> {
    /// A read-only variable that gets its real storage later.
    pub(super) fn host_variable(&mut self, declaration: &Declaration) -> VariableId {
        let id = self.new_variable(declaration, Storage::Local);
        self.sema.tree.variables[id].traits |= Traits::READ_ONLY;
        id
    }

    pub(super) fn ignore_initializer(&mut self, initializer: Option<ExprId>) {
        if let Some(span) = initializer.map(|value| self.sema.span(value)) {
            let message = "the host provides this variable, so its initializer is ignored";
            let warning = self.sema.diagnostics.warning(Code::InvalidQualifier, span, message);
            warning.help("`static const` makes a constant of it");
        }
    }

    /// A place in a new variable that the shader doesn't name.
    pub(super) fn hidden_variable(&mut self, variable: Variable) -> ExprId {
        let span = variable.span;
        let id = self.sema.tree.variables.push(variable);
        self.sema.variable(id, span)
    }
}

/// The storage class of push constants or of a shader record, if the declaration asks for one.
pub(super) fn inline_class(
    checker: &mut Checker<'_>,
    declaration: &Declaration,
) -> Option<StorageClass> {
    let (attribute, class, what) = declaration.attributes.iter().find_map(|it| match it.name {
        "vk::push_constant" => Some((it, StorageClass::PushConstant, "push constants")),
        "vk::shader_record_ext" | "vk::shader_record_nv" => {
            Some((it, StorageClass::ShaderRecordBufferKHR, "a shader record"))
        }
        _ => None,
    })?;
    checker.refuse_attributes(declaration, what, |name| name != attribute.name);
    if class == StorageClass::PushConstant
        && let Some(first) = checker.resources.push_constants.replace(declaration.span)
    {
        let message = "a shader has only one block of push constants";
        checker
            .sema
            .report(Code::InvalidBinding, attribute.span, message)
            .label(first, "the first");
    }
    Some(class)
}

fn declare_inline(
    checker: &mut Checker<'_>,
    id: VariableId,
    declaration: &Declaration,
    class: StorageClass,
) {
    let &Declaration { name, ty, span, .. } = declaration;
    let buffer = checker.resource(ty).filter(|it| it.kind.name == "ConstantBuffer");
    let contents = buffer.map_or(ty, |buffer| buffer.element);
    if checker.struct_info(contents).is_none() {
        let message = "this must be one struct or one `ConstantBuffer`";
        let attribute = declaration.attributes.first().map_or(span, |it| it.span);
        checker.sema.report(Code::InvalidType, attribute, message);
        return;
    }
    if checker.require_plain_data(contents, span).is_none() {
        return;
    }
    let prefix = if class == StorageClass::PushConstant { "PushConstant" } else { "ShaderRecord" };
    let block = checker.block_of(prefix, contents, Usage::Inline);
    offsets::check(checker, block);
    checker.sema.tree.variables[id].storage = if buffer.is_some() {
        let descriptor = Some(checker.sema.ir_type(block));
        let global = Global { class, decorations: Vec::new(), initializer: None, descriptor };
        Storage::Global(Box::new(global))
    } else {
        let storage = Storage::global(class, Vec::new());
        Storage::Alias(checker.hidden_variable(Variable::new(name, block, span, storage)))
    };
}

fn declare_specialization(
    checker: &mut Checker<'_>,
    declaration: &Declaration,
    initializer: Option<ExprId>,
) -> VariableId {
    let what = "a specialization constant";
    checker.refuse_attributes(declaration, what, |name| name != "vk::constant_id");
    let id = checker.attribute_number(declaration, "vk::constant_id", 0).unwrap_or(0);
    let is_scalar =
        checker.arithmetic_type(declaration.ty).is_some_and(|it| it.shape == Shape::Scalar);
    let value = initializer.and_then(|value| checker.sema.evaluate(value));
    let module = &mut checker.sema.module;
    if let Some(value) = value.filter(|_| is_scalar)
        && let ConstantKind::Scalar(default) = module[value].kind
    {
        let kind = ConstantKind::Specialization { id, default, name: Some(declaration.name) };
        let constant = module.constant(module[value].ty, kind);
        return checker.new_variable(declaration, Storage::Constant(constant));
    }
    if !checker.sema.any_error(initializer.as_slice()) {
        let message = format!("{what} is a scalar with a fixed default value");
        let misplaced = declaration.attribute("vk::constant_id").filter(|_| !is_scalar);
        checker.sema.report(
            Code::InvalidAttribute,
            misplaced.map_or(declaration.span, |it| it.span),
            message,
        );
    }
    checker.host_variable(declaration)
}

fn declare_resource(checker: &mut Checker<'_>, id: VariableId, declaration: &Declaration) {
    let (ty, span) = (declaration.ty, declaration.span);
    let resource = checker.resource(checker.sema.tree.types.innermost(ty));
    if resource.is_none() && !holds_only_resources(checker, ty, span) {
        return;
    }
    let kind = resource.map(|it| it.kind);
    if !declaration.attributes.is_empty() {
        let applies = |name: &str| match (name, kind) {
            ("vk::binding", _) => true,
            ("vk::counter_binding", Some(kind)) => kind.can_count(),
            ("vk::input_attachment_index", Some(kind)) => kind.is_attachment(),
            ("vk::image_format", Some(kind)) => kind.has_format(),
            ("vk::combinedimagesampler", Some(kind)) => {
                kind.family == Family::Sampler
                    || kind.geometry().is_some() && kind.name.starts_with("Texture")
            }
            _ => false,
        };
        let what = format!("a `{}`", checker.sema.type_name(ty));
        checker.refuse_attributes(declaration, &what, |name| !applies(name));
    }
    let qualities = Qualities {
        format: resource.and_then(|resource| image_format(checker, declaration, resource)),
        attachment: checker.attribute_number(declaration, "vk::input_attachment_index", 0),
        is_coherent: declaration.modifiers.intersects(Modifiers::COHERENCE),
        is_combined: declaration.attribute("vk::combinedimagesampler").is_some(),
    };
    let request = Request::of(checker, declaration, kind.map(|kind| kind.class));
    checker.resources.declared.push(Declared::Variable(id, request, qualities));
}

/// Reports unless `ty` is made of resources alone.
fn holds_only_resources(checker: &mut Checker<'_>, ty: Ty, span: Span) -> bool {
    let is_foreign = |kind| match kind {
        TyKind::Record(_) | TyKind::Array { length: Some(_), .. } | TyKind::Error => false,
        TyKind::Opaque(opaque) => Kind::named(opaque.name.as_str()).is_none(),
        _ => true,
    };
    let is_mixed = checker.sema.tree.types.contains(ty, is_foreign);
    if is_mixed {
        let message = format!("the host can't provide a `{}`", checker.sema.type_name(ty));
        let error = checker.sema.report(Code::Unsupported, span, message);
        error.help("a global struct holds only resources or only numbers, and has a fixed size");
    }
    !is_mixed
}

fn image_format(
    checker: &mut Checker<'_>,
    declaration: &Declaration,
    resource: Resource,
) -> Option<ImageFormat> {
    let attribute = declaration.attribute("vk::image_format")?;
    resource.kind.geometry()?;
    let name = checker.string(attribute.arguments[0]);
    let Some((format, scalar)) = name.and_then(|name| format::named(name.as_str())) else {
        let message = "expected the name of a format, such as \"rgba8\"";
        checker.sema.report(Code::InvalidAttribute, attribute.span, message);
        return None;
    };
    let ir::Image { texel, .. } = format::image_type(checker, resource.kind, resource.held);
    if scalar.is_some_and(|scalar| scalar != texel) {
        let element = checker.sema.type_name(resource.element).to_string();
        let message = format!("an image of this format can't be read as `{element}`");
        checker.sema.report(Code::InvalidAttribute, declaration.span, message);
    }
    Some(format)
}
