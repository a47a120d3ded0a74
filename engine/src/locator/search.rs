//! Asks the evaluator what the steps of a new locator find, and remembers its answers.

use std::{cell::RefCell, rc::Rc};

use super::{
    Kind, Locator, find, nodes_in,
    selector::{Selector, Step},
};
use crate::screen::{NodeId, Platform, Scope, Screen};

/// One scope of a screen. Hidden nodes are found too, as they are on the page, and so are those that a step may find.
pub(super) struct Search<'a> {
    screen: &'a Screen,
    scope: Scope,
    pool: Vec<NodeId>,
    known: RefCell<Vec<(Step<'a>, Rc<[NodeId]>)>>,
}

impl<'a> Search<'a> {
    pub fn new(screen: &'a Screen, scope: Scope) -> Self {
        Self { screen, scope, pool: nodes_in(screen, scope), known: RefCell::default() }
    }

    pub fn covers(&self, id: NodeId) -> bool {
        self.pool.binary_search(&id).is_ok()
    }

    pub fn find(&self, step: &Step<'a>) -> Rc<[NodeId]> {
        if let Some((_, found)) = self.known.borrow().iter().find(|(known, _)| known == step) {
            return found.clone();
        }
        let found: Rc<[NodeId]> = self.run(&Selector::Anywhere(step.clone())).into();
        self.known.borrow_mut().push((step.clone(), found.clone()));
        found
    }

    /// Whether a step can start a selector that must pass through this node alone.
    pub fn singles_out(&self, step: &Step<'a>, id: NodeId) -> bool {
        // CSS lets the scope's element and its ancestors match the first part of a selector.
        let inside = || self.run(&Selector::Inside(vec![step.clone(), Step::default()]));
        *self.find(step) == [id]
            && inside().iter().all(|&inner| inner != id && self.screen.subtree(id).contains(&inner))
    }

    pub fn run(&self, selector: &Selector<'a>) -> Vec<NodeId> {
        let (screen, scope) = (self.screen, self.scope);
        let css = selector.css(screen, scope).filter(|_| screen.info.platform == Platform::Web);
        let xpath = || selector.xpath(screen, scope).map(|value| Locator::new(Kind::XPath, value));
        let locator = css.map(|value| Locator::new(Kind::Css, value)).or_else(xpath);
        locator.and_then(|it| find(&it, screen, scope)).into_iter().flatten().map(|one| one.node).collect()
    }
}
