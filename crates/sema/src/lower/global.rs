//! Declares global variables when they are first used, and runs their initializers.

use wavec_ir::spirv::{self, BuiltIn, StorageClass};
use wavec_ir::{self as ir, ConstId, Decoration, GlobalId, Module, Op, Type, TypeId};
use wavec_source::Loc;

use super::{Context, Lowerer, evaluate};
use crate::tree::{Global, Storage, Traits, VariableId};

impl Context<'_> {
    /// `None` if the variable isn't a global.
    pub(super) fn global(&mut self, module: &mut Module, id: VariableId) -> Option<GlobalId> {
        let Storage::Global(source) = &self.tree.variables[id].storage else { return None };
        let global = match self.globals.get(&id) {
            Some(&known) => known,
            None => {
                let global = self.declare_global(module, id, source);
                self.globals.insert(id, global);
                global
            }
        };
        if source.initializer.is_some() && module.globals[global].initializer.is_none() {
            self.entry.initialized.insert(id);
        }
        Some(global)
    }

    fn declare_global(&mut self, module: &mut Module, id: VariableId, source: &Global) -> GlobalId {
        let (tree, variable) = (self.tree, &self.tree.variables[id]);
        let mut pointee = self.value_type(module, variable.ty);
        if source.class != StorageClass::Private {
            pointee = descriptor_type(module, pointee, source.descriptor);
        }
        let mut decorations = source.decorations.clone();
        if variable.precision.relaxes(variable.ty, &tree.types) {
            decorations.push(Decoration::flag(spirv::Decoration::RelaxedPrecision));
        }
        if let Some(counter) = tree.counter_buffers.get(&id).and_then(|&it| self.global(module, it))
        {
            let operands = [ir::Operand::Global(counter)].into();
            decorations.push(Decoration { kind: spirv::Decoration::CounterBuffer, operands });
        }
        let initializer =
            source.initializer.filter(|&it| tree.exprs[it].traits.contains(Traits::CONSTANT));
        let global = ir::Global {
            name: Some(variable.name),
            ty: module.types.pointer(source.class, pointee),
            initializer: initializer
                .and_then(|it| evaluate(tree, module, self.representations, it)),
            decorations,
            loc: variable.span.start,
        };
        let builtin = Decoration::find(&source.decorations, spirv::Decoration::BuiltIn);
        match builtin.and_then(BuiltIn::from_u32) {
            // Several names may stand for one built-in, and Vulkan takes each only once.
            Some(builtin)
                if source.class == StorageClass::Input && tree.entry_points.len() == 1 =>
            {
                let first_new = module.globals.next_id();
                let id = module.builtin_variable(builtin, source.class, pointee);
                if id == first_new {
                    module.globals[id] = global;
                }
                id
            }
            _ => module.globals.push(global),
        }
    }

    /// A variable that always holds `constant`.
    pub(super) fn table(&mut self, module: &mut Module, constant: ConstId) -> GlobalId {
        *self.tables.entry(constant).or_insert_with(|| {
            let ty = module.types.pointer(StorageClass::Private, module[constant].ty);
            let (initializer, decorations) = (Some(constant), Vec::new());
            module.globals.push(ir::Global {
                name: None,
                ty,
                initializer,
                decorations,
                loc: Loc::NONE,
            })
        })
    }

    /// A function that runs the initializers that matter to `main`, and then `main`.
    pub(super) fn with_initializers(
        &mut self,
        module: &mut Module,
        main: ir::FunctionId,
    ) -> ir::FunctionId {
        let tree = self.tree;
        let initializer = |id: VariableId| match &tree.variables[id].storage {
            Storage::Global(global) => global.initializer,
            _ => None,
        };
        let has_effects = |it| tree.exprs[it].traits.contains(Traits::EFFECTS);
        self.entry
            .initialized
            .extend(tree.variables.ids().filter(|&id| initializer(id).is_some_and(has_effects)));

        // An initializer may bring in globals that come before its own, so each is lowered apart
        // and the order is settled at the end. It is that of the definitions, not the declarations.
        let mut steps = Vec::new();
        while let Some(&id) = self.entry.initialized.get_index(steps.len()) {
            let function = ir::Function::new(Some(tree.variables[id].name), TypeId::VOID);
            let mut lowerer = Lowerer::new(module, self, function);
            if let Some(value) = initializer(id) {
                let value = lowerer.value(value);
                let place = lowerer.variable(id);
                lowerer.store(&place, value);
            }
            steps.push((initializer(id), lowerer.finish()));
        }
        if steps.is_empty() {
            return main;
        }
        steps.sort_unstable();
        let function = ir::Function::new(module.functions[main].name, TypeId::VOID);
        let mut lowerer = Lowerer::new(module, self, function);
        for function in steps.into_iter().map(|(_, step)| step).chain([main]) {
            lowerer.b.effect(Op::Call, &[function.into()]);
        }
        lowerer.finish()
    }
}

/// A resource's value is a pointer to its descriptor, and its variable is that descriptor.
fn descriptor_type(module: &mut Module, value: TypeId, exact: Option<TypeId>) -> TypeId {
    match module.types[value] {
        Type::Pointer(class, descriptor) if class != StorageClass::PhysicalStorageBuffer => {
            exact.unwrap_or(descriptor)
        }
        Type::Array { element, length, stride } => {
            let element = descriptor_type(module, element, exact);
            module.types.intern(Type::Array { element, length, stride })
        }
        _ => value,
    }
}
