//! `cbuffer`, `tbuffer` and `$Globals`: blocks whose fields are global names.

use wavec_ir::Decoration;
use wavec_ir::spirv::StorageClass;
use wavec_sema::Field;
use wavec_sema::tree::{ExprId, Storage, Variable, VariableId};
use wavec_source::{Code, Symbol};

use super::binding::Request;
use super::declare::{Declared, declare_global, inline_class};
use super::kinds::Usage;
use super::offsets;
use crate::RegisterClass;
use crate::checker::Checker;
use crate::declaration::Declaration;
use crate::modifiers::Modifiers;

/// A `cbuffer` or `tbuffer` whose members are being declared.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct OpenBuffer(pub(super) usize);

pub(super) struct Buffer {
    name: Symbol,
    pub(super) class: StorageClass,
    pub(super) request: Request,
    /// Where [`State::declared`](super::State) mentions it last.
    pub(super) turn: usize,
    pub(super) members: Vec<(VariableId, Field)>,
}

impl Buffer {
    pub(super) fn has_binding(&self) -> bool {
        matches!(self.class, StorageClass::Uniform | StorageClass::StorageBuffer)
    }
}

pub(crate) fn open_buffer(
    checker: &mut Checker<'_>,
    declaration: Declaration,
    is_texture: bool,
) -> OpenBuffer {
    let (storage, register) = match is_texture {
        true => (StorageClass::StorageBuffer, RegisterClass::T),
        false => (StorageClass::Uniform, RegisterClass::B),
    };
    let inline = if is_texture { None } else { inline_class(checker, &declaration) };
    if inline.is_none() {
        checker.refuse_attributes(&declaration, "this buffer", |name| name != "vk::binding");
    }
    let request = Request::of(checker, &declaration, Some(register));
    add_buffer(checker, declaration.name, inline.unwrap_or(storage), request)
}

fn add_buffer(
    checker: &mut Checker<'_>,
    name: Symbol,
    class: StorageClass,
    request: Request,
) -> OpenBuffer {
    let state = &mut checker.resources;
    let (buffer, turn) = (OpenBuffer(state.buffers.len()), state.declared.len());
    state.buffers.push(Buffer { name, class, request, turn, members: Vec::new() });
    state.declared.push(Declared::Buffer(buffer));
    buffer
}

pub(crate) fn declare_buffer_member(
    checker: &mut Checker<'_>,
    buffer: OpenBuffer,
    member: Declaration,
    initializer: Option<ExprId>,
) -> VariableId {
    if member.attribute("vk::constant_id").is_some() || checker.holds_resource(member.ty) {
        let id = declare_global(checker, member, initializer);
        let state = &mut checker.resources;
        state.buffers[buffer.0].turn = state.declared.len();
        state.declared.push(Declared::Buffer(buffer));
        return id;
    }
    if member.modifiers.contains(Modifiers::GROUPSHARED) {
        let message = "this lies in the buffer, so `groupshared` is ignored";
        checker.sema.diagnostics.warning(Code::InvalidQualifier, member.span, message);
    }
    if let Some(register) = member.registers.first() {
        let message = "`register` is ignored inside a buffer";
        let warning =
            checker.sema.diagnostics.warning(Code::InvalidQualifier, register.span, message);
        warning.help("`packoffset` places a member");
    }
    add_member(checker, buffer, &member, member.pack_offset, initializer)
}

/// A global variable of numbers outside any buffer, which goes to `$Globals`.
pub(super) fn declare_loose(
    checker: &mut Checker<'_>,
    declaration: Declaration,
    initializer: Option<ExprId>,
) -> VariableId {
    let globals = checker.resources.globals.unwrap_or_else(|| {
        let request = Request::for_globals(checker, declaration.span);
        add_buffer(checker, Symbol::new("$Globals"), StorageClass::Uniform, request)
    });
    checker.resources.globals = Some(globals);
    if declaration.pack_offset.is_some() {
        let message = "`packoffset` only applies inside a `cbuffer` or `tbuffer`";
        checker.sema.report(Code::InvalidQualifier, declaration.span, message);
    }
    let mut offset = None;
    for register in &declaration.registers {
        match register.slot {
            Some(('c', row)) => offset = Some(row.saturating_mul(16)),
            // Direct3D 9's registers for bools and integers.
            Some(('b' | 'i', _)) => {}
            _ => {
                let message = "a number's register starts with `c`";
                checker.sema.report(Code::InvalidBinding, register.span, message);
            }
        }
    }
    add_member(checker, globals, &declaration, offset, initializer)
}

fn add_member(
    checker: &mut Checker<'_>,
    buffer: OpenBuffer,
    member: &Declaration,
    offset: Option<u32>,
    initializer: Option<ExprId>,
) -> VariableId {
    checker.refuse_attributes(member, "a member of a constant buffer", |name| name != "vk::offset");
    checker.ignore_initializer(initializer);
    let id = checker.host_variable(member);
    if member.ty.numeric().is_some() || checker.require_plain_data(member.ty, member.span).is_some()
    {
        let offset = checker.attribute_number(member, "vk::offset", 0).or(offset);
        checker.resources.buffers[buffer.0].members.push((id, Field { offset, ..member.field() }));
    }
    id
}

/// Makes the buffer's variable, and makes its members names for its fields.
pub(super) fn place(checker: &mut Checker<'_>, buffer: OpenBuffer, decorations: Vec<Decoration>) {
    let is_globals = checker.resources.globals == Some(buffer);
    let Buffer { name, class, request, ref mut members, .. } = checker.resources.buffers[buffer.0];
    let mut members = std::mem::take(members);
    if is_globals {
        members.sort_by_key(|(_, field)| field.offset.unwrap_or(u32::MAX));
    }
    let (variables, fields): (Vec<VariableId>, _) = members.into_iter().unzip();
    let usage = match class {
        StorageClass::Uniform => Usage::Constants,
        StorageClass::StorageBuffer => Usage::TextureBuffer,
        _ => Usage::Inline,
    };
    let ty = checker.block(&format!("type.{name}"), fields, usage);
    offsets::check(checker, ty);
    let storage = Storage::global(class, decorations);
    let block = checker.hidden_variable(Variable::new(name, ty, request.span, storage));
    for (index, id) in (0..).zip(variables) {
        let field = checker.sema.field(block, index, checker.sema.tree.variables[id].span);
        checker.sema.tree.variables[id].storage = Storage::Alias(field);
    }
}
