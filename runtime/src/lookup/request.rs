//! A call of one of fantoccini's lookups, in a form that can be made again with another locator.

use std::{borrow::Cow, fmt::Debug};

use fantoccini::{
    Client,
    elements::{Element, Form, ShadowRoot},
    error::CmdError,
};
use healing_locator_engine::locator::{Kind, Locator};

use crate::{page::Searched, site::Method};

/// What a lookup was called on. A clone copies the session's capabilities, so it is borrowed where it can be.
#[derive(Debug)]
pub enum Receiver<'a> {
    Client(Cow<'a, Client>),
    Element(Cow<'a, Element>),
    ShadowRoot(Cow<'a, ShadowRoot>),
    Form(Cow<'a, Form>),
}

/// What a lookup returned.
#[derive(Debug)]
pub enum Hit {
    One(Element),
    All(Vec<Element>),
    Form(Form),
    Done(()),
}

/// The receiver and arguments of a call.
#[derive(Debug)]
pub struct Request<'a> {
    receiver: Receiver<'a>,
    /// As the test gave it: not blanked.
    pub(crate) locator: Locator,
    /// What `Form::set` sets. It is never stored.
    value: String,
}

impl Receiver<'_> {
    pub(crate) fn client(&self) -> Cow<'_, Client> {
        match self {
            Self::Client(client) => Cow::Borrowed(client),
            Self::Element(element) => Cow::Owned(Element::clone(element).client()),
            Self::ShadowRoot(root) => Cow::Owned(ShadowRoot::clone(root).client()),
            Self::Form(form) => Cow::Owned(Form::clone(form).client()),
        }
    }

    /// `None` where fantoccini no longer shows the id of a form or shadow root.
    pub(crate) fn searched(&self) -> Option<Searched> {
        match self {
            Self::Client(_) => Some(Searched::Document),
            Self::Element(element) => Some(Searched::Element(element.element_id().into())),
            Self::ShadowRoot(root) => shadow_root_id(root).map(Searched::Shadow),
            Self::Form(form) => form_id(form).map(Searched::Element),
        }
    }
}

pub(crate) fn shadow_root_id(root: &ShadowRoot) -> Option<String> {
    private_id(root, "shadow_root: ShadowRoot(\"")
}

pub(crate) fn form_id(form: &Form) -> Option<String> {
    private_id(form, "form: WebElement(\"")
}

/// Forms and shadow roots show their WebDriver id only in their `Debug` output. That is exact
/// where remembering the lookup that gave them is not, and if it changes we merely decline.
fn private_id(value: &dyn Debug, field: &str) -> Option<String> {
    Some(format!("{value:?}").rsplit_once(field)?.1.split_once('"')?.0.to_owned())
}

impl<'a> Request<'a> {
    pub(crate) fn new(receiver: Receiver<'a>, locator: fantoccini::Locator<'_>) -> Self {
        let (kind, value) = match locator {
            fantoccini::Locator::Css(value) => (Kind::Css, value),
            fantoccini::Locator::Id(value) => (Kind::Id, value),
            fantoccini::Locator::LinkText(value) => (Kind::LinkText, value),
            fantoccini::Locator::XPath(value) => (Kind::XPath, value),
        };
        Self { receiver, locator: Locator::new(kind, value), value: String::new() }
    }

    pub(crate) fn with_value(self, value: &str) -> Self {
        Self { value: value.into(), ..self }
    }

    pub(crate) fn receiver(&self) -> &Receiver<'a> {
        &self.receiver
    }

    /// Makes the call with this locator. A wait becomes a single `find`.
    pub(crate) async fn issue(&self, method: Method, locator: &Locator) -> Result<Hit, CmdError> {
        let locator = borrowed(locator);
        match (&self.receiver, method) {
            (Receiver::Client(client), Method::FindAll) => client.find_all(locator).await.map(Hit::All),
            (Receiver::Client(client), Method::Form) => client.form(locator).await.map(Hit::Form),
            (Receiver::Client(client), _) => client.find(locator).await.map(Hit::One),
            (Receiver::Element(element), Method::FindAll) => element.find_all(locator).await.map(Hit::All),
            (Receiver::Element(element), Method::SelectBy) => element.select_by(locator).await.map(Hit::Done),
            (Receiver::Element(element), _) => element.find(locator).await.map(Hit::One),
            (Receiver::ShadowRoot(root), Method::FindAll) => root.find_all(locator).await.map(Hit::All),
            (Receiver::ShadowRoot(root), _) => root.find(locator).await.map(Hit::One),
            (Receiver::Form(form), Method::Set) => form.set(locator, &self.value).await.map(Hit::Form),
            (Receiver::Form(form), _) => form.submit_with(locator).await.map(Hit::Done),
        }
    }
}

pub(crate) fn borrowed(locator: &Locator) -> fantoccini::Locator<'_> {
    match locator.kind {
        Kind::Css => fantoccini::Locator::Css(&locator.value),
        Kind::Id => fantoccini::Locator::Id(&locator.value),
        Kind::LinkText => fantoccini::Locator::LinkText(&locator.value),
        Kind::XPath => fantoccini::Locator::XPath(&locator.value),
    }
}

/// A miss has three shapes. Any other error is none of our business.
pub(crate) fn is_miss(result: &Result<Hit, CmdError>) -> bool {
    match result {
        Ok(Hit::All(elements)) => elements.is_empty(),
        Ok(_) => false,
        Err(error) => error.is_no_such_element() || matches!(error, CmdError::WaitTimeout),
    }
}
