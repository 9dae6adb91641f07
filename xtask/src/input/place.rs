//! Places on a map, as they are typed.

use anyhow::{Result, bail, ensure};
use underfoot::glam::{DVec3, IVec2, UVec2, Vec3};

/// The numbers of an option such as `--from`.
#[derive(Clone)]
pub struct Place {
    /// The option and its value, for messages.
    name: String,
    pub numbers: Vec<f64>,
}

impl Place {
    pub fn parse(option: &str, text: &str) -> Result<Self, &'static str> {
        let number = |word: &str| {
            word.trim()
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
        };
        Ok(Self {
            name: format!("{option} {text}"),
            numbers: text
                .split(',')
                .map(number)
                .collect::<Option<_>>()
                .ok_or("expected numbers with commas between them")?,
        })
    }

    /// Its first two numbers as a cell of a map of `size`. It may have at most `most` numbers.
    pub fn cell(&self, size: UVec2, most: usize) -> Result<IVec2> {
        let is_whole = self.numbers.iter().all(|number| number.fract() == 0.0);
        let cell = match self.numbers[..] {
            [x, y, ..] if is_whole && self.numbers.len() <= most => IVec2::new(x as i32, y as i32),
            _ => bail!("{self} is not COLUMN,ROW in whole numbers"),
        };
        ensure!(
            cell.as_uvec2().cmplt(size).all(),
            "{self} is outside the map, which runs from 0,0 to {},{}",
            size.x - 1,
            size.y - 1
        );
        Ok(cell)
    }

    /// Its three numbers as a point of a level.
    pub fn point(&self) -> Result<Vec3> {
        match self.numbers[..] {
            [x, y, z] => Ok(DVec3::new(x, y, z).as_vec3()),
            _ => bail!("{self} is not X,Y,Z"),
        }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}
