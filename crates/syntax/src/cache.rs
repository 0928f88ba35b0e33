//! Trees by the shape of their declaration, shared between jobs and threads.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use rustc_hash::FxHashMap;
use wavec_source::Language;

use crate::ast::Tree;

/// A language's trees are all dropped past this many tokens, which is about 100 MB of them.
const MAX_TOKENS: usize = 4 << 20;

/// The declarations parsed so far. What it holds never changes a result.
#[derive(Debug, Default)]
pub struct Cache {
    glsl: RwLock<Shapes>,
    hlsl: RwLock<Shapes>,
}

#[derive(Debug, Default)]
struct Shapes {
    trees: FxHashMap<Box<[u8]>, Arc<Tree>>,
    tokens: usize,
}

impl Cache {
    pub fn new() -> Cache {
        Cache::default()
    }

    fn shapes(&self, language: Language) -> &RwLock<Shapes> {
        match language {
            Language::Glsl => &self.glsl,
            Language::Hlsl => &self.hlsl,
        }
    }

    fn read(&self, language: Language) -> RwLockReadGuard<'_, Shapes> {
        self.shapes(language).read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn get(&self, language: Language, shape: &[u8]) -> Option<Arc<Tree>> {
        self.read(language).trees.get(shape).cloned()
    }

    /// Takes the lock once for a whole job.
    pub(crate) fn get_all<'a>(
        &self,
        language: Language,
        wanted: impl Iterator<Item = &'a [u8]>,
    ) -> Vec<Option<Arc<Tree>>> {
        let shapes = self.read(language);
        wanted.map(|shape| shapes.trees.get(shape).cloned()).collect()
    }

    pub(crate) fn insert(&self, language: Language, shape: &[u8], tree: Tree) -> Arc<Tree> {
        let tree = Arc::new(tree);
        let mut shapes = self.shapes(language).write().unwrap_or_else(PoisonError::into_inner);
        if shapes.tokens + shape.len() > MAX_TOKENS {
            *shapes = Shapes::default();
        }
        if shapes.trees.insert(shape.into(), Arc::clone(&tree)).is_none() {
            shapes.tokens += shape.len();
        }
        tree
    }
}
