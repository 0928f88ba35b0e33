//! Nested scopes of names.

use rustc_hash::FxHashMap;
use wavec_source::Symbol;

/// Looking a name up costs the same at any depth.
#[derive(Debug)]
pub struct Scopes<T> {
    /// The innermost entry of each name.
    visible: FxHashMap<Symbol, u32>,
    entries: Vec<Entry<T>>,
    /// Where each open scope's entries start.
    starts: Vec<u32>,
}

#[derive(Debug)]
struct Entry<T> {
    name: Symbol,
    meaning: T,
    hidden: Option<u32>,
}

impl<T> Default for Scopes<T> {
    fn default() -> Self {
        Scopes { visible: FxHashMap::default(), entries: Vec::new(), starts: Vec::new() }
    }
}

impl<T> Scopes<T> {
    pub fn enter(&mut self) {
        self.starts.push(self.entries.len() as u32);
    }

    pub fn leave(&mut self) {
        let start = self.starts.pop().unwrap_or(0);
        for entry in self.entries.drain(start as usize..).rev() {
            match entry.hidden {
                Some(hidden) => self.visible.insert(entry.name, hidden),
                None => self.visible.remove(&entry.name),
            };
        }
    }

    /// How many scopes have been entered and not left.
    pub fn depth(&self) -> usize {
        self.starts.len()
    }

    /// Hides any earlier meaning of the name until the current scope is left.
    pub fn declare(&mut self, name: Symbol, meaning: T) {
        let hidden = self.visible.insert(name, self.entries.len() as u32);
        self.entries.push(Entry { name, meaning, hidden });
    }

    pub fn get(&self, name: Symbol) -> Option<&T> {
        Some(&self.entries[*self.visible.get(&name)? as usize].meaning)
    }

    /// The name's meaning if the current scope itself declares it.
    pub fn get_in_current(&mut self, name: Symbol) -> Option<&mut T> {
        let index = *self.visible.get(&name)?;
        let is_current = index >= self.starts.last().copied().unwrap_or(0);
        is_current.then(|| &mut self.entries[index as usize].meaning)
    }

    /// Every declared name, outermost first.
    pub fn names(&self) -> impl Iterator<Item = Symbol> {
        self.entries.iter().map(|entry| entry.name)
    }
}
