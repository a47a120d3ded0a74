//! thirtyfour. One text serves every release; each takes the parts that say what differs.

/// Expects `library`, `handle_of` and `capability` in scope, and the items of [`query`](super::query).
macro_rules! adapter {
    () => {
        use std::sync::Arc;

        use healing_locator_engine::locator::{Kind, Locator};
        use library::{
            By, RequestData, SessionId, WebDriver, WebElement,
            common::command::{FormatRequestData, Selector},
            error::{WebDriverError, WebDriverErrorInner, WebDriverResult},
            session::handle::SessionHandle,
        };
        use serde_json::{Map, Value, json};

        use crate::{
            driver::{
                Command, Connection, ELEMENT_KEY, Hit, Issued, Library, Locates, Opens, Pending, Refusal, Returned,
                Searchable, Searched, Session, returned,
            },
            site::Method,
            spelling,
        };

        #[derive(Debug)]
        pub struct Thirtyfour;

        /// A locator, and what a query asks for besides.
        #[derive(Clone)]
        pub struct Sought {
            by: By,
            query: Query,
            /// Whether it selects every option that it finds in a multiple choice.
            picks_all: bool,
        }

        impl Library for Thirtyfour {
            const NAME: &str = "thirtyfour";
            type Element = WebElement;
            type Form = WebElement;
            type Error = WebDriverError;
            type By = Sought;

            fn by(locator: &Locator, own: Option<&Sought>) -> Sought {
                let value = locator.value.as_str();
                let by = match locator.kind {
                    Kind::Css => By::Css(value),
                    Kind::Id => By::Id(value),
                    Kind::LinkText => By::LinkText(value),
                    Kind::XPath => By::XPath(value),
                };
                // Of `SelectElement`'s shorthands, those that go by text pick all, and only they make an XPath.
                let picks_all = own.map_or(locator.kind == Kind::XPath, |own| own.picks_all);
                Sought { by, query: own.map(|own| own.query.clone()).unwrap_or_default(), picks_all }
            }

            fn is_filtered(by: &Sought) -> bool {
                by.query.is_filtered()
            }

            fn share_settings(from: &Sought, to: &mut Sought) {
                to.query.take_settings(&from.query);
            }

            fn either(mut alternatives: Vec<Sought>) -> Option<Sought> {
                let mut last = alternatives.pop()?;
                last.query.others = alternatives;
                Some(last)
            }

            fn is_miss(error: &WebDriverError) -> bool {
                matches!(&**error, WebDriverErrorInner::NoSuchElement(info) if !info.value.message.starts_with(TOO_MANY))
            }

            fn add_to_message(error: &mut WebDriverError, text: &str) {
                if let WebDriverErrorInner::NoSuchElement(info) = &mut **error {
                    info.value.message.push_str(text);
                }
            }
        }

        returned!(Thirtyfour: One(WebElement), All(Vec<WebElement>), Answer(bool));

        impl Returned<Thirtyfour> for Option<WebElement> {
            fn into_hit(self) -> Hit<Thirtyfour> {
                self.map_or(Hit::Nothing, Hit::One)
            }

            fn from_hit(hit: Hit<Thirtyfour>) -> Option<Self> {
                Some(WebElement::from_hit(hit))
            }
        }

        impl Locates<Thirtyfour> for By {
            fn read(&self) -> (Locator, Sought) {
                let Selector { name, query } = self.clone().into();
                // An id is sent as CSS, and only the way in which it displays tells the two apart.
                let id = query.strip_prefix("[id=\"").and_then(|rest| rest.strip_suffix("\"]"));
                let (spelled, text) = match (&*name, id.filter(|_| self.to_string().starts_with("Id("))) {
                    (_, Some(id)) => ("Id", id),
                    ("xpath", _) => ("XPath", &*query),
                    ("link text", _) => ("LinkText", &*query),
                    ("partial link text", _) => ("PartialLinkText", &*query),
                    _ => ("Css", &*query),
                };
                let locator = spelling::locator(spelled, text).unwrap_or_else(|| Locator::new(Kind::Css, text));
                (locator, Sought { by: self.clone(), query: Query::default(), picks_all: false })
            }
        }

        impl Searchable for Arc<SessionHandle> {
            type Library = Thirtyfour;

            async fn session(&self) -> Session {
                Session(Arc::new(Connected { id: self.session_id().to_string(), handle: self.clone() }))
            }

            fn searched(&self) -> Option<Searched> {
                Some(Searched::Document)
            }

            fn element(&self, id: &str) -> Option<WebElement> {
                WebElement::from_json(json!({ ELEMENT_KEY: id }), self.clone()).ok()
            }

            async fn issue(&self, method: Method, Sought { by, query, .. }: &Sought, _: &str) -> Issued<Thirtyfour> {
                match method {
                    _ if query.is_one() => query.run(self.query(by.clone()), method).await,
                    Method::FindAll => self.find_all(by.clone()).await.map(Hit::All),
                    _ => self.find(by.clone()).await.map(Hit::One),
                }
            }
        }

        impl Searchable for WebDriver {
            type Library = Thirtyfour;

            async fn session(&self) -> Session {
                (**self).session().await
            }

            fn searched(&self) -> Option<Searched> {
                Some(Searched::Document)
            }

            fn element(&self, id: &str) -> Option<WebElement> {
                (**self).element(id)
            }

            async fn issue(&self, method: Method, by: &Sought, value: &str) -> Issued<Thirtyfour> {
                (**self).issue(method, by, value).await
            }
        }

        /// A shadow root is one of these too.
        impl Searchable for WebElement {
            type Library = Thirtyfour;

            async fn session(&self) -> Session {
                handle_of(self).session().await
            }

            fn searched(&self) -> Option<Searched> {
                Some(Searched::Element(self.element_id().to_string()))
            }

            fn element(&self, id: &str) -> Option<WebElement> {
                handle_of(self).element(id)
            }

            async fn issue(&self, method: Method, Sought { by, query, picks_all }: &Sought, _: &str) -> Issued<Thirtyfour> {
                match method {
                    _ if query.is_one() => query.run(self.query(by.clone()), method).await,
                    Method::FindAll => self.find_all(by.clone()).await.map(Hit::All),
                    Method::Select => select(self, by, *picks_all).await.map(|()| Hit::Done),
                    _ => self.find(by.clone()).await.map(Hit::One),
                }
            }
        }

        async fn select(list: &WebElement, by: &By, picks_all: bool) -> WebDriverResult<()> {
            let mut options = vec![list.find(by.clone()).await?];
            if picks_all && list.attr("multiple").await?.is_some_and(|value| value != "false") {
                options = list.find_all(by.clone()).await?;
            }
            for option in options {
                // A click on an option of a multiple choice would deselect it.
                if !option.is_selected().await? {
                    option.click().await?;
                }
            }
            Ok(())
        }

        struct Connected {
            handle: Arc<SessionHandle>,
            id: String,
        }

        impl Connection for Connected {
            fn id(&self) -> &str {
                &self.id
            }

            fn capability(&self, name: &str) -> Option<&Value> {
                capability(&self.handle, name)
            }

            fn by_id(&self, id: &str) -> (&'static str, String) {
                ("css selector", format!("[id=\"{id}\"]"))
            }

            fn send(&self, command: Command) -> Pending<'_, Result<Value, Refusal>> {
                Box::pin(async move { self.handle.cmd(command).await.and_then(|reply| reply.value_json()).map_err(refusal) })
            }
        }

        /// For the errors that reading a page can meet.
        fn refusal(error: WebDriverError) -> Refusal {
            use WebDriverErrorInner as Said;
            match &*error {
                Said::InvalidSelector(info)
                | Said::JavascriptError(info)
                | Said::NoSuchElement(info)
                | Said::NotInSpec(info)
                | Said::ScriptTimeout(info)
                | Said::SessionNotCreated(info)
                | Said::StaleElementReference(info)
                | Said::UnexpectedAlertOpen(info)
                | Said::UnknownCommand(info)
                | Said::UnknownError(info)
                | Said::WebDriverTimeout(info) => {
                    Refusal { code: info.value.error.clone(), message: info.value.message.clone() }
                }
                _ => Refusal { code: None, message: error.to_string() },
            }
        }

        impl FormatRequestData for Command {
            fn format_request(&self, session: &SessionId) -> RequestData {
                let method = if self.body.is_some() { http::Method::POST } else { http::Method::GET };
                RequestData { body: self.body.clone(), ..RequestData::new(method, format!("session/{session}/{}", self.path)) }
            }
        }

        impl Opens for WebDriver {
            fn open(url: &str, capabilities: Map<String, Value>) -> Pending<'_, Result<Self, String>> {
                Box::pin(async move { WebDriver::new(url, capabilities).await.map_err(|error| refusal(error).message) })
            }

            async fn close(self) {
                let _ = self.quit().await;
            }

            /// Dropping it would say goodbye to a driver that is gone.
            fn abandon(self) {
                let _ = self.leak();
            }
        }
    };
}

/// These keep nothing of the driver's first reply.
macro_rules! until_0_36 {
    () => {
        fn handle_of(element: &WebElement) -> &Arc<SessionHandle> {
            &element.handle
        }

        fn capability<'a>(_: &'a SessionHandle, _: &str) -> Option<&'a Value> {
            None
        }
    };
}

macro_rules! since_0_37 {
    () => {
        fn handle_of(element: &WebElement) -> &Arc<SessionHandle> {
            element.handle()
        }

        fn capability<'a>(handle: &'a SessionHandle, name: &str) -> Option<&'a Value> {
            handle.capabilities().get(name)
        }
    };
}

pub(super) use {adapter, since_0_37, until_0_36};
