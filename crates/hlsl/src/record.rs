//! Declares structs, and finds their members.
//!
//! In the tree a base struct is the first field, and neighbouring bit fields share one field.

use wavec_ir::Op;
use wavec_sema::tree::{ExprId, Storage};
use wavec_sema::{Component, Field, Record, RecordId, Rules, Ty, TyKind};
use wavec_source::{Code, Span, Symbol, with_stack};
use wavec_syntax::ast;

use crate::checker::Checker;
use crate::declaration::Declaration;
use crate::lookup::{Entity, ScopeId, Wanted};
use crate::modifiers::Modifiers;
use crate::resources;
use crate::template::{TemplateArguments, TemplateId};

/// The name of an anonymous struct, and of a bit field that starts with its colon.
const UNNAMED: &str = ":";

#[derive(Debug)]
pub(crate) struct StructInfo {
    pub(crate) scope: ScopeId,
    pub(crate) base: Option<Ty>,
    /// Without the base's and without static ones.
    pub(crate) members: Vec<Member>,
    pub(crate) is_complete: bool,
    /// How many scalars and resources it holds, once it is complete.
    pub(crate) leaf_count: u64,
    pub(crate) instance: Option<(TemplateId, TemplateArguments)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub(crate) declaration: Declaration,
    /// The tree's field that holds it.
    pub(crate) field: u32,
    pub(crate) bits: Option<Bits>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bits {
    pub(crate) offset: u32,
    pub(crate) width: u32,
}

impl<'a> Checker<'a> {
    /// A struct with no members yet.
    pub(crate) fn new_struct(&mut self, name: Option<Symbol>, span: Span) -> (Ty, RecordId) {
        let (ty, id) = self.sema.tree.types.add_record(Record { name, span, ..Record::default() });
        let scope = self.new_scope(self.scope);
        self.scopes[scope].record = Some(id);
        if let Some(name) = name {
            self.insert(scope, name, Entity::Type(ty.into()));
        }
        let info = StructInfo {
            scope,
            base: None,
            members: Vec::new(),
            is_complete: false,
            leaf_count: 0,
            instance: None,
        };
        self.structs.insert(id, info);
        (ty, id)
    }

    pub(crate) fn struct_info(&self, ty: Ty) -> Option<&StructInfo> {
        self.structs.get(&self.sema.tree.types.record_id(ty)?)
    }

    pub(crate) fn struct_info_mut(&mut self, id: RecordId) -> &mut StructInfo {
        self.structs.get_mut(&id).expect("only `new_struct` makes structs")
    }

    pub(crate) fn declare_struct(&mut self, source: &'a ast::Struct) -> Ty {
        let ast = self.sema.ast;
        let (name, span) = match &source.name {
            Some(path) if path.segments.len() > 1 || path.segments[0].arguments.is_some() => {
                let ty = self.path_as_type(path).ty;
                if let Some(id) = self.sema.tree.types.record_id(ty) {
                    self.define_struct(id, source, ast.span(path.range));
                }
                return ty;
            }
            Some(path) => (Some(ast.symbol(path.segments[0].name)), ast.span(path.range)),
            None => (None, ast.span(source.keyword)),
        };
        let earlier = name.and_then(|name| match source.members {
            None => self.lookup_as(name, Wanted::Type),
            Some(_) if self.in_function() => self.locals.get_in_current(name).copied(),
            Some(_) => self.declared_in(self.scope, name, Wanted::Type),
        });
        let earlier = earlier.and_then(|entity| match entity {
            Entity::Type(earlier) => {
                Some((earlier.ty, self.sema.tree.types.record_id(earlier.ty)?))
            }
            _ => None,
        });
        let (ty, id) = earlier.unwrap_or_else(|| {
            let (ty, id) = self.new_struct(name, span);
            name.into_iter().for_each(|name| self.define(name, Entity::Type(ty.into()), span));
            (ty, id)
        });
        self.define_struct(id, source, span);
        ty
    }

    /// Gives a struct its bases and members, if `source` has a body.
    pub(crate) fn define_struct(&mut self, id: RecordId, source: &'a ast::Struct, span: Span) {
        let Some(members) = &source.members else { return };
        let StructInfo { scope, is_complete, .. } = self.structs[&id];
        if is_complete {
            let earlier = self.sema.tree.types[id].span;
            self.sema
                .report(Code::Redefinition, span, "this struct is already defined")
                .label(earlier, "first here");
            return;
        }
        self.attributes(&source.attributes);
        source.bases.iter().for_each(|base| self.inherit(id, base));
        let first_method = self.functions.len();
        if self.in_function() {
            self.scopes[scope].parent = Some(self.lasting_locals());
        }
        self.at(crate::checker::Site { scope, ..self.site() }, |this| {
            members.iter().for_each(|member| with_stack(|| this.declare_member(id, member)));
        });
        self.complete_struct(id);
        // A method sees the whole of its struct, so the bodies wait for the outermost one's end.
        let is_nested =
            self.scopes[self.scope].record.is_some_and(|outer| !self.structs[&outer].is_complete);
        if !is_nested && !self.scopes[scope].is_instance {
            for method in self.functions.ids().skip(first_method) {
                // A member's type may have brought the methods of a template's instance along.
                if self.functions[method]
                    .body
                    .is_some_and(|(site, _)| !self.scopes[site.scope].is_instance)
                {
                    self.check_body(method);
                }
            }
        }
    }

    /// A scope with those of the function's names that a struct inside it may use.
    fn lasting_locals(&mut self) -> ScopeId {
        let scope = self.new_scope(self.scope);
        for name in self.locals.names().collect::<Vec<_>>() {
            let lasting = self.locals.get(name).copied().filter(|entity| match *entity {
                Entity::Variable(id) => {
                    !matches!(self.sema.tree.variables[id].storage, Storage::Local)
                }
                _ => true,
            });
            if let Some(entity) = lasting {
                self.insert(scope, name, entity);
            }
        }
        scope
    }

    /// To be called after the last [`add_member`](Self::add_member).
    pub(crate) fn complete_struct(&mut self, id: RecordId) {
        if !self.sema.bound_struct(id) {
            // Or each lookup would still search the whole chain of bases.
            self.scopes[self.structs[&id].scope].imports.clear();
        }
        let ty = self.sema.tree.types.intern(TyKind::Record(id));
        let leaf_count = self.count_leaves(ty);
        let info = self.struct_info_mut(id);
        (info.is_complete, info.leaf_count) = (true, leaf_count);
    }

    fn inherit(&mut self, id: RecordId, base: &'a ast::Type) {
        let span = self.sema.ast.span(base.range);
        let ty = self.resolve_type(base).ty;
        let ty = self.require_complete(ty, span);
        let Some(base) = self.struct_info(ty) else {
            if !ty.is_error() {
                self.sema.report(Code::InvalidType, span, "only a struct can be inherited from");
            }
            return;
        };
        let (base_scope, has_data) = (base.scope, !base.members.is_empty() || base.base.is_some());
        let info = self.struct_info_mut(id);
        let (scope, is_first) = (info.scope, info.base.is_none());
        self.scopes[scope].imports.push(base_scope);
        if is_first {
            self.struct_info_mut(id).base = Some(ty);
            self.sema.tree.types[id].fields.push(Field::new(Symbol::new(""), ty, span));
        } else if has_data {
            self.sema.report(
                Code::Unsupported,
                span,
                "only the first base of a struct can have fields",
            );
        }
    }

    fn declare_member(&mut self, id: RecordId, decl: &'a ast::Decl) {
        self.reach(decl.range.first);
        match &decl.kind {
            ast::DeclKind::Variables {
                ty: ty @ ast::Type { kind: ast::TypeKind::Struct(inner), .. },
                declarators,
            } if declarators.is_empty() && inner.name.is_none() => {
                let (span, ty) = (self.sema.ast.span(inner.keyword), self.resolve_type(ty));
                let (outside, inside) = (self.structs[&id].scope, self.scope_of(ty.ty));
                self.scopes[outside].imports.extend(inside);
                self.add_member(id, self.plain_declaration(Symbol::new(UNNAMED), span, ty));
            }
            ast::DeclKind::Variables { ty, declarators } => {
                self.for_each_declarator(
                    &decl.attributes,
                    ty,
                    declarators,
                    |this, member, declarator| {
                        if member.modifiers.contains(Modifiers::STATIC) {
                            return this.declare_variable(member, declarator.initializer);
                        }
                        if declarator.initializer.is_some() {
                            this.sema.report(
                                Code::InvalidConstructor,
                                member.span,
                                "a field can't have an initializer",
                            );
                        }
                        this.add_member(id, member);
                    },
                );
            }
            ast::DeclKind::Function(function) => {
                self.declare_function(&decl.attributes, function);
            }
            _ => self.declare(decl),
        }
    }

    pub(crate) fn add_member(&mut self, id: RecordId, mut declaration: Declaration) {
        let storage = Modifiers::GROUPSHARED | Modifiers::UNIFORM | Modifiers::EXTERN;
        self.forbid(&declaration, Modifiers::OF_PARAMETERS | storage, "a field");
        resources::forbid_attributes(self, &declaration, "a field");
        let (name, span) = (declaration.name, declaration.span);
        declaration.ty = crate::entry::forbid_stream(self, declaration.ty, span);
        declaration.ty = self.require_complete(declaration.ty, span);
        if let Some((_, None)) = self.sema.tree.types.array(declaration.ty) {
            self.sema.report(Code::InvalidType, span, "a field's array needs a length");
            declaration.ty = Ty::ERROR;
        }
        let mut field = declaration.field();
        self.decorate_field(&mut field, &declaration);
        let offset = declaration.attribute("vk::offset").map(|it| it.arguments[0]);
        field.offset = offset.and_then(|it| self.sema.require_u32(it, "an offset"));
        let mut bits = None;
        if let Some((storage, width)) = self.bit_width(&mut declaration) {
            field.ty = Ty::scalar(storage);
            let previous =
                self.structs[&id].members.last().and_then(|it| Some((it.field, it.bits?)));
            let used = previous
                .filter(|&(index, _)| {
                    self.sema.tree.types[id].fields[index as usize].ty == field.ty
                })
                .map(|(_, bits)| bits.offset + bits.width)
                .filter(|used| field.offset.is_none() && used + width <= storage.scalar().bits());
            bits = Some(Bits { offset: used.unwrap_or(0), width });
        }
        let fields = &mut self.sema.tree.types[id].fields;
        if bits.is_none_or(|bits| bits.offset == 0) {
            fields.push(field);
        }
        let field = fields.len() as u32 - 1;
        let info = self.struct_info_mut(id);
        let (scope, entity) = (info.scope, Entity::Member(id, info.members.len() as u32));
        info.members.push(Member { declaration, field, bits });
        if name.as_str() != UNNAMED && self.insert(scope, name, entity).is_some() {
            self.sema.report(
                Code::Redefinition,
                span,
                format!("the struct has a member `{name}` already"),
            );
        }
    }

    /// The type that stores a bit field, and its width.
    fn bit_width(&mut self, declaration: &mut Declaration) -> Option<(Component, u32)> {
        // `uint flags : COUNT;` reads as a semantic until the name turns out to be a constant.
        if let Some((name, span)) = declaration.semantic
            && let Some(Entity::Variable(id)) = self.lookup(name).filter(|_| self.is_2021())
            && matches!(self.sema.tree.variables[id].storage, Storage::Constant(_))
        {
            (declaration.semantic, declaration.bit_width) =
                (None, Some(self.sema.variable(id, span)));
        }
        let width = self.sema.require_u32(declaration.bit_width?, "a bit field's width")?;
        self.require_2021("bit fields", declaration.span);
        let storage = match self.sema.kind(declaration.ty) {
            TyKind::Enum { underlying, .. } => Some(underlying),
            _ if declaration.ty == Ty::BOOL => Some(Component::U32),
            _ => declaration.ty.component().filter(|_| declaration.ty.is_integer_scalar()),
        };
        let valid = storage.filter(|storage| (1..=storage.scalar().bits()).contains(&width));
        if valid.is_none() && !declaration.ty.is_error() {
            let message = "a bit field must be an integer, with from one to all of its bits";
            self.sema.report(Code::InvalidType, declaration.span, message);
        }
        Some((valid?, width))
    }

    /// How many levels of inheritance lead from `from` to its base `to`.
    pub(crate) fn base_distance(&self, from: Ty, to: Ty) -> Option<usize> {
        std::iter::successors(Some(from), |&ty| self.struct_info(ty)?.base).position(|ty| ty == to)
    }

    /// The part of `object` that is its base `to`. An empty later base has no part of its own.
    pub(crate) fn upcast(&mut self, object: ExprId, to: Ty) -> ExprId {
        let span = self.sema.span(object);
        match self.base_distance(self.sema.ty(object), to) {
            Some(distance) => {
                (0..distance).fold(object, |object, _| self.sema.field(object, 0, span))
            }
            None => self.sema.zero(to, span),
        }
    }

    /// The struct that an anonymous one is a member of, and which member it is.
    fn anonymous_place(&self, id: RecordId) -> Option<(RecordId, u32)> {
        let outer = self.scopes[self.scopes[self.structs[&id].scope].parent?].record?;
        let position =
            self.structs[&outer].members.iter().position(|Member { declaration, .. }| {
                declaration.name.as_str() == UNNAMED
                    && self.sema.tree.types.record_id(declaration.ty) == Some(id)
            })?;
        Some((outer, position as u32))
    }

    /// A member of `object`, whose type is the struct `owner` or inherits from it.
    pub(crate) fn member(
        &mut self,
        object: ExprId,
        owner: RecordId,
        index: u32,
        span: Span,
    ) -> ExprId {
        let owner_ty = self.sema.tree.types.intern(TyKind::Record(owner));
        if self.base_distance(self.sema.ty(object), owner_ty).is_none() {
            if let Some((outer, position)) = self.anonymous_place(owner) {
                let inner = with_stack(|| self.member(object, outer, position, span));
                return if self.sema.ty(inner).is_error() {
                    inner
                } else {
                    self.member(inner, owner, index, span)
                };
            }
            let message =
                format!("this member needs an object of type `{}`", self.sema.type_name(owner_ty));
            return self.sema.error(Code::NoSuchMember, span, message);
        }
        let member = &self.structs[&owner].members[index as usize];
        let (field, bits, ty) = (member.field, member.bits, member.declaration.ty);
        let object = self.upcast(object, owner_ty);
        let storage = self.sema.field(object, field, span);
        let Some(bits) = bits else { return storage };
        let storage = self.sema.once_place(storage);
        let [offset, width] = [bits.offset, bits.width].map(|it| self.sema.uint(it, span));
        let word = self.sema.ty(storage);
        let read = self.sema.op(Op::BitFieldExtract, word, &[storage, offset, width], span);
        let mut place = self.sema.retype(read, ty);
        if self.sema.is_writable(storage) {
            place = self.sema.accessor(place, |sema, value| {
                let inserted = insert_bits(sema, storage, value, bits);
                let stored = sema.store(storage, inserted, span);
                let kept = sema.op(Op::BitFieldExtract, word, &[stored, offset, width], span);
                sema.retype(kept, ty)
            });
        }
        self.sema.sequence(&[storage], place, span)
    }
}

/// `word` with `value` in the place of a bit field.
pub(crate) fn insert_bits(
    sema: &mut wavec_sema::Sema<'_>,
    word: ExprId,
    value: ExprId,
    bits: Bits,
) -> ExprId {
    let (ty, span) = (sema.ty(word), sema.span(value));
    let value = sema.retype(value, ty);
    let [offset, width] = [bits.offset, bits.width].map(|it| sema.uint(it, span));
    sema.op(Op::BitFieldInsert, ty, &[word, value, offset, width], span)
}
