//! Written by the fitting program: see docs/matching.md.

#[rustfmt::skip]
pub(super) const FITTED: super::Weights = [
    -7.0, // base
    4.0, // name
    2.0, // name contained
    1.0, // same name
    1.0, // only one so named
    -4.0, // other name
    -1.5, // words swapped
    -1.0, // other text
    -1.0, // name lost
    2.0, // name hinted
    3.0, // icon
    -2.0, // other icon
    2.5, // id
    1.5, // class
    1.0, // data
    3.0, // link
    -1.5, // other link
    3.0, // field
    -1.5, // other field
    1.0, // type
    -3.0, // other type
    1.0, // same look
    0.7, // shape
    -2.0, // visibility
    -3.0, // other layer
    6.0, // children
    -3.0, // other children
    2.5, // parent
    1.0, // tag path
    2.0, // neighbours
    2.0, // slot
    0.7, // sibling position
    1.5, // geometry
    1.0, // size
    2.5, // row
    -3.0, // other row
];
