//! Written by the fitting program: see docs/matching.md.

#[rustfmt::skip]
#[allow(clippy::approx_constant)]
pub(super) const FITTED: super::Weights = [
    -5.16, // base
    2.71, // name
    1.30, // name contained
    0.25, // same name
    1.47, // only one so named
    -3.93, // other name
    -1.79, // words swapped
    -1.18, // other text
    -0.35, // name lost
    2.85, // name hinted
    3.49, // icon
    -1.26, // other icon
    2.52, // id
    1.37, // class
    2.15, // data
    3.01, // link
    -1.84, // other link
    3.00, // field
    -1.50, // other field
    0.25, // type
    -2.11, // other type
    0.40, // same look
    2.20, // unchanged
    0.18, // shape
    -0.50, // visibility
    -3.00, // other layer
    6.00, // children
    -3.23, // other children
    1.46, // parent
    -1.44, // among newcomers
    -0.80, // gap closed
    -0.25, // other region
    -4.03, // former parent
    0.25, // tag path
    1.78, // neighbours
    0.50, // slot
    0.18, // sibling position
    2.47, // geometry
    0.70, // size
    1.22, // row
    -2.00, // other row
];
