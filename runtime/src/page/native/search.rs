//! Runs locators on the server, where a search for nothing sits out the session's implicit wait.

use healing_locator_engine::{
    decision::Scope,
    locator::{self, Found, Kind, Locator},
    screen::Screen,
};

use super::nodes_of;
use crate::{
    driver::{ElementId, Refusal, Searched, Session},
    page::PageError,
};

/// Searches one scope of a page source that was just read, and asks the server only what that leaves open.
pub(super) struct Search<'a> {
    pub session: &'a Session,
    pub screen: &'a Screen,
    searched: &'a Searched,
    /// `None` where the searched element's node is not known.
    pub scope: Option<Scope>,
}

impl<'a> Search<'a> {
    pub async fn new(session: &'a Session, screen: &'a Screen, searched: &'a Searched) -> Result<Self, PageError> {
        let scope = match searched.id() {
            None => Some(Scope::Document),
            Some(id) => nodes_of(session, screen, &[id.into()]).await?[0].map(Scope::Element),
        };
        Ok(Self { session, screen, searched, scope })
    }

    pub async fn first(&self, locator: &Locator) -> Result<Option<ElementId>, PageError> {
        match self.foreseen(locator).as_deref() {
            Some([]) => Ok(None),
            _ => first(self.session, self.searched, locator).await,
        }
    }

    /// What the locator finds, if that is `count` elements.
    pub async fn exactly(&self, count: usize, locator: &Locator) -> Result<Option<Vec<ElementId>>, PageError> {
        let foreseen = self.foreseen(locator);
        let certain = foreseen.iter().flatten().filter(|found| found.certain).count();
        let possible = foreseen.map_or(usize::MAX, |found| found.len());
        if !(certain..=possible).contains(&count) {
            return Ok(None);
        }
        if (certain, possible) != (1, 1) {
            let all = or_nothing(self.session.find_all(self.searched, locator).await)?;
            if all.len() != 1 || count != 1 {
                return Ok(Some(all).filter(|all| all.len() == count));
            }
        }
        // UiAutomator2 restores an element after a redraw only if it was last found singly.
        Ok(first(self.session, self.searched, locator).await?.map(|element| vec![element]))
    }

    /// What the locator may find, where we read it as the server does. Each driver has its own CSS, and its own
    /// root for an absolute path.
    fn foreseen(&self, locator: &Locator) -> Option<Vec<Found>> {
        let start = locator.value.trim_start_matches(['(', ' ']);
        let is_portable = match locator.kind {
            Kind::Id => true,
            Kind::Css => start.starts_with('#') && !start.contains([' ', '>', '[', '.', ':']),
            Kind::XPath => start.starts_with("//") || start.starts_with("./"),
            Kind::LinkText => false,
        };
        locator::find(locator, self.screen, self.scope.filter(|_| is_portable)?)
    }
}

pub(super) async fn first(
    session: &Session,
    searched: &Searched,
    locator: &Locator,
) -> Result<Option<ElementId>, PageError> {
    or_nothing(session.find(searched, locator).await)
}

/// A locator that the server's engine does not take finds nothing.
fn or_nothing<T: Default>(found: Result<T, Refusal>) -> Result<T, PageError> {
    match found {
        Err(error) if error.is("invalid selector") || error.is("no such element") => Ok(T::default()),
        found => found.map_err(PageError::Appium),
    }
}
