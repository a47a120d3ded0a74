//! Tells fantoccini's methods from others of the same name, by type, at compile time.
//!
//! The macro sees only syntax. So it leaves each call as it was written and passes the receiver,
//! the locator and the result through the probes here. For any other type they all do nothing.

use std::{any::type_name, ops::Deref, pin::pin};

use fantoccini::{
    Client,
    elements::{Element, Form, ShadowRoot},
    error::CmdError,
};

use crate::{
    lookup::{self, Hit, Receiver, Request},
    site::{Package, Site},
};

/// The traits that an expansion needs in scope, without their names.
pub mod probes {
    pub use super::{
        Direct as _, OtherAction as _, OtherArgument as _, OtherCall as _, OtherReceiver as _, OtherValue as _,
        ThroughOne as _, ThroughThree as _, ThroughTwo as _,
    };
}

/// Stands for a receiver or argument that is not fantoccini's.
#[derive(Debug)]
pub struct Foreign;

/// The types that have lookups.
pub trait Searchable {
    fn receiver(&self) -> Receiver;
}

macro_rules! searchable {
    ($($kind:ident),*) => {$(
        impl Searchable for $kind {
            fn receiver(&self) -> Receiver {
                Receiver::$kind(self.clone())
            }
        }
    )*};
}
searchable!(Client, Element, ShadowRoot, Form);

/// Called as `(&&&&&Probe(&receiver)).healing_receiver()`. Method resolution peels off one
/// reference at a time, so the impl with the fewest dereferences of the receiver wins.
#[derive(Debug)]
pub struct Probe<'a, T: ?Sized>(pub &'a T);

macro_rules! probe {
    ($name:ident for $probe:ty where $($bounds:tt)*) => {
        pub trait $name {
            fn healing_receiver(&self) -> Receiver;
        }

        impl<T: ?Sized> $name for $probe where $($bounds)* {
            fn healing_receiver(&self) -> Receiver {
                self.0.receiver()
            }
        }
    };
}
probe!(Direct for &&&&Probe<'_, T> where T: Searchable);
probe!(ThroughOne for &&&Probe<'_, T> where T: Deref<Target: Searchable>);
probe!(ThroughTwo for &&Probe<'_, T> where T: Deref<Target: Deref<Target: Searchable>>);
probe!(ThroughThree for &Probe<'_, T> where T: Deref<Target: Deref<Target: Deref<Target: Searchable>>>);

pub trait OtherReceiver {
    fn healing_receiver(&self) -> Foreign {
        Foreign
    }
}

impl<T: ?Sized> OtherReceiver for Probe<'_, T> {}

// Below, an inherent method serves fantoccini's types, and a trait's of the same name all others.

/// What is known of a call so far, and its next argument.
#[derive(Debug)]
pub struct Argument<K, A>(pub K, pub A);

impl Argument<Receiver, &fantoccini::Locator<'_>> {
    pub fn healing_locator(self) -> Request {
        Request::new(self.0, *self.1)
    }
}

impl<V: AsRef<str>> Argument<Request, &V> {
    pub fn healing_value(self) -> Request {
        self.0.with_value(self.1.as_ref())
    }
}

pub trait OtherArgument: Sized {
    fn healing_locator(self) -> Foreign {
        Foreign
    }
}

pub trait OtherValue: Sized {
    fn healing_value(self) -> Foreign {
        Foreign
    }
}

impl<K, A> OtherArgument for Argument<K, A> {}
impl<K, A> OtherValue for Argument<K, A> {}

/// What a call returned, and what is known of the call.
#[derive(Debug)]
pub struct Call<F, K>(pub F, pub K);

impl<F: Future<Output = Result<T, CmdError>> + Send, T: Returned> Call<F, Request> {
    pub async fn healing_call(self, site: &'static Site) -> Result<T, CmdError> {
        let Self(call, request) = self;
        // A type that dereferences to a client may have its own method of this name.
        if !type_name::<F>().starts_with("fantoccini::") {
            return call.await;
        }
        let original = pin!(async move { call.await.map(T::into_hit) });
        let hit = Box::pin(lookup::run(site, request, original)).await?;
        T::from_hit(hit).ok_or(CmdError::NotW3C(serde_json::Value::Null))
    }
}

impl<F: Future<Output = Result<(), CmdError>>> Call<F, Receiver> {
    pub async fn healing_action(self, package: Package) -> Result<(), CmdError> {
        let result = self.0.await;
        lookup::acted(package, &self.1, result.is_ok());
        result
    }
}

pub trait OtherCall<F> {
    fn healing_call(self, site: &'static Site) -> F;
}

pub trait OtherAction<F> {
    fn healing_action(self, package: Package) -> F;
}

impl<F, K> OtherCall<F> for Call<F, K> {
    fn healing_call(self, _: &'static Site) -> F {
        self.0
    }
}

impl<F, K> OtherAction<F> for Call<F, K> {
    fn healing_action(self, _: Package) -> F {
        self.0
    }
}

/// What fantoccini's lookups return.
pub trait Returned: Sized + Send {
    fn into_hit(self) -> Hit;
    fn from_hit(hit: Hit) -> Option<Self>;
}

macro_rules! returned {
    ($($variant:ident($kind:ty)),*) => {$(
        impl Returned for $kind {
            fn into_hit(self) -> Hit {
                Hit::$variant(self)
            }

            fn from_hit(hit: Hit) -> Option<Self> {
                if let Hit::$variant(value) = hit { Some(value) } else { None }
            }
        }
    )*};
}
returned!(One(Element), All(Vec<Element>), Form(Form), Done(()));
