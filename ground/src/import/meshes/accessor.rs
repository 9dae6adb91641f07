//! The typed arrays of a glTF file.

use alloc::format;
use alloc::vec::Vec;

use gltf::json::accessor::{ComponentType, Type};
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;
use gltf::json::validation::USize64;
use gltf::json::{self, Index};

use super::document::{Document, item};
use super::error::{MeshFileError, bad_gltf};

/// Elements of `N` numbers, read where they lie.
pub(super) struct Accessor<'a, const N: usize> {
    pub count: usize,
    /// Without it, every element is zero.
    base: Option<Strided<'a>>,
    /// The ascending places of the elements that a sparse accessor replaces, and their values.
    sparse: Option<(Vec<usize>, Strided<'a>)>,
}

impl<'a, const N: usize> Accessor<'a, N> {
    pub fn new(
        document: &'a Document<'_>,
        index: Index<json::Accessor>,
    ) -> Result<Self, MeshFileError> {
        let accessor = item(&document.root.accessors, "accessor", index)?;
        let fault = |what| bad_gltf(format!("accessor {index} {what}"));
        let component = match (accessor.type_, accessor.component_type) {
            (Valid(kind @ (Type::Scalar | Type::Vec3 | Type::Vec4)), Valid(component))
                if kind.multiplicity() == N =>
            {
                component.0
            }
            _ => return Err(fault("has the wrong type")),
        };
        let strided = |view: Index<View>, offset: USize64, count: USize64, component, numbers| {
            let (bytes, stride) = document.view(view)?;
            let size = ComponentType::size(&component) * numbers;
            let stride = stride.filter(|&stride| stride > 0).unwrap_or(size);
            let end = u128::from(offset.0)
                + u128::from(count.0.saturating_sub(1)) * stride as u128
                + if count.0 > 0 { size as u128 } else { 0 };
            if stride < size || end > bytes.len() as u128 {
                return Err(fault("does not fit in its buffer view"));
            }
            Ok(Strided {
                bytes: &bytes[offset.0 as usize..],
                stride,
                component,
                normalized: accessor.normalized && numbers > 1,
            })
        };
        let offset = accessor.byte_offset.unwrap_or_default();
        let base = accessor.buffer_view;
        let base = base.map(|view| strided(view, offset, accessor.count, component, N));
        let sparse = accessor.sparse.as_ref().map(|sparse| {
            let (at, to, count) = (&sparse.indices, &sparse.values, sparse.count);
            let Valid(kind) = at.component_type else {
                return Err(fault("has sparse indices of the wrong type"));
            };
            let places = strided(at.buffer_view, at.byte_offset, count, kind.0, 1)?;
            let values = strided(to.buffer_view, to.byte_offset, count, component, N)?;
            let places: Vec<usize> = (0..count.0 as usize)
                .map(|place| places.element::<1>(place)[0] as usize)
                .collect();
            if !places.is_sorted() {
                return Err(fault("has sparse indices out of order"));
            }
            Ok((places, values))
        });
        Ok(Self {
            count: u32::try_from(accessor.count.0).map_err(|_| fault("is too long"))? as usize,
            base: base.transpose()?,
            sparse: sparse.transpose()?,
        })
    }

    pub fn element(&self, place: usize) -> [f64; N] {
        debug_assert!(place < self.count);
        if let Some((places, values)) = &self.sparse {
            let first = places.partition_point(|&each| each < place);
            if places.get(first) == Some(&place) {
                return values.element(first);
            }
        }
        let base = self.base.as_ref();
        base.map_or([0.0; N], |base| base.element(place))
    }
}

struct Strided<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: ComponentType,
    /// Whether the largest whole number stands for 1.
    normalized: bool,
}

impl Strided<'_> {
    fn element<const N: usize>(&self, place: usize) -> [f64; N] {
        core::array::from_fn(|number| {
            let size = self.component.size();
            let mut word = [0; 4];
            word[..size]
                .copy_from_slice(&self.bytes[place * self.stride + number * size..][..size]);
            let bits = u32::from_le_bytes(word);
            let (value, one): (f64, f64) = match self.component {
                ComponentType::F32 => return f32::from_bits(bits).into(),
                ComponentType::I8 => ((bits as i8).into(), i8::MAX.into()),
                ComponentType::I16 => ((bits as i16).into(), i16::MAX.into()),
                ComponentType::U8 => (bits.into(), u8::MAX.into()),
                ComponentType::U16 => (bits.into(), u16::MAX.into()),
                ComponentType::U32 => (bits.into(), u32::MAX.into()),
            };
            if self.normalized {
                (value / one).clamp(-1.0, 1.0)
            } else {
                value
            }
        })
    }
}
