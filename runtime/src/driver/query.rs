//! thirtyfour's queries. One hides its filters, so we keep a share of each as the chain is built,
//! and put them to a candidate in a query of our own.

/// Expects the items of [`thirtyfour`](super::thirtyfour) in scope.
macro_rules! adapter {
    () => {
        use std::time::Duration;

        use library::{
            ElementQueryFn,
            extensions::query::{ElementQuery, ElementQueryOptions, ElementQueryable, IntoElementPoller},
            stringmatch::Needle,
        };

        use crate::driver::{Operand, Queries, Setting, operands};

        /// How the message starts where `single` finds several.
        const TOO_MANY: &str = "too many elements";
        const POLL: Duration = Duration::from_millis(100);

        type Step = Arc<dyn Fn(ElementQuery) -> ElementQuery + Send + Sync>;

        #[derive(Clone, Default)]
        struct Query {
            /// Each with whether it is a filter. Their order counts, as a filter takes the settings made before it.
            steps: Vec<(bool, Step)>,
            /// The alternatives that it waits for too.
            others: Vec<Sought>,
            /// The method that runs it. `None` where the lookup is no query.
            end: Option<&'static str>,
        }

        impl Query {
            fn is_one(&self) -> bool {
                self.end.is_some()
            }

            fn is_filtered(&self) -> bool {
                self.steps.iter().any(|(is_filter, _)| *is_filter)
            }

            fn filter(&mut self, step: Step) {
                self.steps.push((true, step));
            }

            fn set(&mut self, step: impl Fn(ElementQuery) -> ElementQuery + Send + Sync + 'static) {
                self.steps.push((false, Arc::new(step)));
            }

            fn take_settings(&mut self, other: &Self) {
                self.steps.extend(other.steps.iter().filter(|(is_filter, _)| !is_filter).cloned());
            }

            fn build(&self, query: ElementQuery) -> ElementQuery {
                let own = self.steps.iter().fold(query, |query, (_, step)| step(query));
                self.others.iter().fold(own, |query, other| other.query.build(query.or(other.by.clone())))
            }

            async fn run(&self, query: ElementQuery, method: Method) -> Issued<Thirtyfour> {
                // An element gets the time to go that the test gave it.
                let query = if method == Method::Gone { self.build(query) } else { self.build(query).nowait() };
                match (method, self.end) {
                    (Method::Gone, Some("not_exists")) => query.not_exists().await.map(Hit::Answer),
                    (Method::Gone, _) if query.not_exists().await? => Ok(Hit::Done),
                    (Method::Gone, _) => Err(WebDriverError::Timeout("the element did not disappear".into())),
                    (Method::Exists, _) => query.exists().await.map(Hit::Answer),
                    (Method::FindAll, _) => query.any().await.map(Hit::All),
                    (_, end) => match query.any().await? {
                        found if found.len() > 1 && end == Some("single") => {
                            Err(library::error::no_such_element(format!("{TOO_MANY} received; found {}", found.len())))
                        }
                        found => Ok(found.into_iter().next().into_hit()),
                    },
                }
            }
        }

        impl Queries for Thirtyfour {
            fn step(Sought { query, .. }: &mut Sought, name: &'static str) {
                let filter: fn(ElementQuery) -> ElementQuery = match name {
                    "and_enabled" => ElementQuery::and_enabled,
                    "and_not_enabled" => ElementQuery::and_not_enabled,
                    "and_selected" => ElementQuery::and_selected,
                    "and_not_selected" => ElementQuery::and_not_selected,
                    "and_displayed" => ElementQuery::and_displayed,
                    "and_not_displayed" => ElementQuery::and_not_displayed,
                    "and_clickable" => ElementQuery::and_clickable,
                    "and_not_clickable" => ElementQuery::and_not_clickable,
                    _nowait => return query.set(ElementQuery::nowait),
                };
                query.filter(Arc::new(filter));
            }

            fn end(by: &mut Sought, name: &'static str) {
                by.query.end = Some(name);
            }
        }

        impl Operand<Thirtyfour, operands::Time> for Duration {
            type Passed = Self;

            fn share(self, by: &mut Sought, _: &'static str, _: String) -> Self {
                by.query.set(move |query| query.wait(self, POLL));
                self
            }
        }

        impl Setting<Thirtyfour> for bool {
            fn note(&self, by: &mut Sought) {
                let ignores = *self;
                by.query.set(move |query| query.ignore_errors(ignores));
            }
        }

        impl Setting<Thirtyfour> for ElementQueryOptions {
            fn note(&self, by: &mut Sought) {
                let options = self.clone();
                by.query.set(move |query| query.options(options.clone()));
            }
        }

        impl Setting<Thirtyfour> for Arc<dyn IntoElementPoller + Send + Sync> {
            fn note(&self, by: &mut Sought) {
                let poller = self.clone();
                by.query.set(move |query| query.with_poller(poller.clone()));
            }
        }

        impl<P: IntoElementPoller + Send + Sync + 'static> Setting<Thirtyfour> for Arc<P> {
            fn note(&self, by: &mut Sought) {
                let poller: Arc<dyn IntoElementPoller + Send + Sync> = self.clone();
                poller.note(by);
            }
        }

        impl<N: Needle + Clone + Send + Sync + 'static> Operand<Thirtyfour, operands::Needle> for N {
            type Passed = Self;

            fn share(self, by: &mut Sought, name: &'static str, key: String) -> Self {
                let needle = self.clone();
                by.query.filter(Arc::new(move |query| {
                    let (key, needle) = (key.as_str(), needle.clone());
                    match name {
                        "with_text" => query.with_text(needle),
                        "without_text" => query.without_text(needle),
                        "with_id" => query.with_id(needle),
                        "without_id" => query.without_id(needle),
                        "with_class" => query.with_class(needle),
                        "without_class" => query.without_class(needle),
                        "with_tag" => query.with_tag(needle),
                        "without_tag" => query.without_tag(needle),
                        "with_value" => query.with_value(needle),
                        "without_value" => query.without_value(needle),
                        "with_attribute" => query.with_attribute(key, needle),
                        "without_attribute" => query.without_attribute(key, needle),
                        "with_property" => query.with_property(key, needle),
                        "without_property" => query.without_property(key, needle),
                        "with_css_property" => query.with_css_property(key, needle),
                        _ => query.without_css_property(key, needle),
                    }
                }));
                self
            }
        }

        /// A needle that need not be `Clone`.
        #[derive(Clone)]
        pub struct SharedNeedle(Arc<dyn Needle + Send + Sync>);

        impl Needle for SharedNeedle {
            fn is_match(&self, haystack: &str) -> bool {
                self.0.is_match(haystack)
            }
        }

        impl<I, K, N> Operand<Thirtyfour, operands::Pairs> for I
        where
            I: IntoIterator<Item = (K, N)>,
            K: AsRef<str>,
            N: Needle + Send + Sync + 'static,
        {
            type Passed = Vec<(String, SharedNeedle)>;

            fn share(self, by: &mut Sought, name: &'static str, _: String) -> Self::Passed {
                let shared = |(key, needle): (K, N)| (key.as_ref().to_owned(), SharedNeedle(Arc::new(needle)));
                let passed: Vec<_> = self.into_iter().map(shared).collect();
                let pairs = passed.clone();
                by.query.filter(Arc::new(move |query| match name {
                    "with_attributes" => query.with_attributes(pairs.clone()),
                    "without_attributes" => query.without_attributes(pairs.clone()),
                    "with_properties" => query.with_properties(pairs.clone()),
                    "without_properties" => query.without_properties(pairs.clone()),
                    "with_css_properties" => query.with_css_properties(pairs.clone()),
                    _ => query.without_css_properties(pairs.clone()),
                }));
                passed
            }
        }

        type Predicate = Box<dyn Fn(WebElement) -> Pending<'static, WebDriverResult<bool>> + Send + Sync>;

        impl<P: ElementQueryFn<bool> + 'static> Operand<Thirtyfour, operands::Predicate> for P {
            type Passed = Predicate;

            fn share(self, by: &mut Sought, _: &'static str, _: String) -> Predicate {
                let predicate = Arc::new(self);
                let share = move || -> Predicate {
                    let predicate = predicate.clone();
                    Box::new(move |element| Box::pin(predicate.call(element)))
                };
                let passed = share();
                by.query.filter(Arc::new(move |query| query.with_filter(share())));
                passed
            }
        }
    };
}

pub(super) use adapter;
