//! Written by the fitting program: see docs/matching.md.

#[rustfmt::skip]
#[allow(clippy::approx_constant)]
pub(super) const FITTED: super::Weights = [
    -5.35, // base
    2.84, // name
    1.09, // name contained
    0.34, // same name
    1.44, // only one so named
    -3.99, // other name
    -1.85, // words swapped
    -1.18, // other text
    -0.41, // name lost
    2.76, // name hinted
    3.45, // icon
    -1.25, // other icon
    2.51, // id
    1.48, // class
    2.40, // data
    2.91, // link
    -2.10, // other link
    3.00, // field
    -1.50, // other field
    0.25, // type
    -2.07, // other type
    0.25, // same look
    1.91, // unchanged
    0.18, // shape
    -0.50, // visibility
    -3.00, // other layer
    6.00, // children
    -3.15, // other children
    1.49, // parent
    -1.27, // among newcomers
    -0.78, // gap closed
    -0.25, // other region
    -4.02, // former parent
    0.25, // tag path
    1.77, // neighbours
    0.50, // slot
    0.18, // sibling position
    2.49, // geometry
    0.78, // size
    0.91, // row
    -1.82, // other row
];
