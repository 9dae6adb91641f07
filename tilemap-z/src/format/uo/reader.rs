//! Which files make a map, and how they are found.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use glam::UVec2;

use super::blocks::Blocks;
use super::file::{File, blame};
use super::land::{LandFile, LandPatches};
use super::statics::{StaticFiles, StaticPatches, Statics};
use super::tile_data::TileData;
use super::uop::Archive;
use crate::error::TileMapError;
use crate::format::error::MapFileError;
use crate::map::TileMap;

/// Reads one map of an Ultima Online world: `map{N}.mul` or else `map{N}LegacyMUL.uop`,
/// `staidx{N}.mul`, `statics{N}.mul`, and `tiledata.mul` in either layout.
///
/// Ids are the game's, and a static's [user value](crate::Static::user) is its hue. Walk the map with
/// [`Mover::UO`](crate::Mover::UO). No real client's files have been tried.
///
/// ```no_run
/// let felucca = underfoot_tilemap_z::UoFormat::new(0).with_cave_holes().read_folder("client")?;
/// # Ok::<(), underfoot_tilemap_z::MapFileError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct UoFormat {
    number: u8,
    size: Option<UVec2>,
    patches: bool,
    x_files: bool,
    cave_holes: bool,
}

/// Opens a file by its name, if it is there.
type Opener<'o, 'a> = &'o mut dyn FnMut(&str) -> Result<Option<File<'a>>, MapFileError>;

impl UoFormat {
    /// The map of this number, at the size that the game gives it. Where there is no map 1, as in
    /// older installations, it is read from the files of map 0.
    pub const fn new(number: u8) -> Self {
        Self {
            number,
            size: None,
            patches: false,
            x_files: false,
            cave_holes: false,
        }
    }

    /// Sets the columns and rows of a custom map, which no file stores.
    ///
    /// # Errors
    /// If a side is not a multiple of 8 from 8 to [`TileMap::MAX_SIDE`].
    pub fn with_size(self, size: impl Into<UVec2>) -> Result<Self, TileMapError> {
        let size = Some(Blocks::new(size.into())?.layout.size());
        Ok(Self { size, ..self })
    }

    /// Applies the patches of older clients, where there are any: `mapdifl{N}.mul` with `mapdif`,
    /// and `stadifl{N}.mul` with `stadifi` and `stadif`.
    pub const fn with_patches(self) -> Self {
        Self {
            patches: true,
            ..self
        }
    }

    /// Reads the second set of files that newer clients have: `map{N}x`, `staidx{N}x` and
    /// `statics{N}x`.
    pub const fn with_x_files(self) -> Self {
        Self {
            x_files: true,
            ..self
        }
    }

    /// Makes [void](crate::LandFlags::VOID) the land tiles that the open servers pass over, so that
    /// caves under them can be entered: 2, 0x1AE to 0x1B5, and 0x1DB.
    pub const fn with_cave_holes(self) -> Self {
        Self {
            cave_holes: true,
            ..self
        }
    }

    /// Reads the map from a folder, in which names match in any letter case.
    ///
    /// # Errors
    /// Naming the file, if one is missing, truncated or damaged, if its length fits no size of the
    /// map, or if there are more than 33,554,432 statics.
    pub fn read_folder(&self, folder: impl AsRef<Path>) -> Result<TileMap, MapFileError> {
        let folder = folder.as_ref();
        let paths = std::fs::read_dir(folder)
            .and_then(|entries| {
                entries
                    .map(|entry| Ok(entry?.path()))
                    .collect::<io::Result<Vec<PathBuf>>>()
            })
            .map_err(|error| blame(&folder.to_string_lossy(), error))?;
        self.read(&mut |name| {
            let mut matches = paths.iter().filter_map(|path| {
                let spelling = path.file_name()?.to_str()?;
                (spelling.eq_ignore_ascii_case(name) && path.is_file()).then_some((spelling, path))
            });
            match (matches.next(), matches.next()) {
                (None, _) => Ok(None),
                (Some((spelling, path)), None) => {
                    let file = std::fs::File::open(path).map_err(|error| blame(spelling, error))?;
                    File::new(spelling, file).map(Some)
                }
                _ => Err(blame(
                    name,
                    "two files have this name, in different letter cases",
                )),
            }
        })
    }

    /// Reads the map from anywhere, such as from bytes in an [`io::Cursor`]. `open` is given a
    /// file's name, spelt as above, and answers [`io::ErrorKind::NotFound`] if there is none.
    ///
    /// # Errors
    /// As for [`Self::read_folder`].
    pub fn read_files<R: Read + Seek>(
        &self,
        mut open: impl FnMut(&str) -> io::Result<R>,
    ) -> Result<TileMap, MapFileError> {
        self.read(&mut |name| match open(name) {
            Ok(source) => File::new(name, source).map(Some),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(blame(name, error)),
        })
    }

    fn read(&self, open: Opener<'_, '_>) -> Result<TileMap, MapFileError> {
        let (suffix, land) = self.open_land(open)?;
        let blocks = Blocks::fitting(land.block_count()?, self.number, self.size)
            .map_err(|reason| land.file().error(reason))?;
        let files = StaticFiles {
            index: require(open, &format!("staidx{suffix}.mul"))?,
            data: require(open, &format!("statics{suffix}.mul"))?,
        };
        let (mut land_patches, mut static_patches) = (None, None);
        let name = |stem: &str| format!("{stem}{}.mul", self.number);
        if self.patches
            && let Some(mut list) = open(&name("mapdifl"))?
        {
            land_patches = Some(LandPatches {
                places: blocks.read_patch_list(&mut list)?,
                data: require(open, &name("mapdif"))?,
            });
        }
        if self.patches
            && let Some(mut list) = open(&name("stadifl"))?
        {
            static_patches = Some(StaticPatches {
                places: blocks.read_patch_list(&mut list)?,
                files: StaticFiles {
                    index: require(open, &name("stadifi"))?,
                    data: require(open, &name("stadif"))?,
                },
            });
        }
        let statics = Statics::check(blocks, files, static_patches)?;
        let is_void = |id| self.cave_holes && matches!(id, 2 | 0x1AE..=0x1B5 | 0x1DB);
        let tiles = TileData::read(require(open, "tiledata.mul")?, is_void)?;

        let mut cells = land.read(blocks, land_patches, &tiles)?;
        statics.read_into(&mut cells, &tiles)?;
        Ok(TileMap::from_cells(cells))
    }

    /// The land, and what follows `map` in the name of its file.
    fn open_land<'a>(&self, open: Opener<'_, 'a>) -> Result<(String, LandFile<'a>), MapFileError> {
        let suffix = |number| format!("{number}{}", if self.x_files { "x" } else { "" });
        let numbers = [self.number]
            .into_iter()
            .chain((self.number == 1).then_some(0));
        for suffix in numbers.map(suffix) {
            if let Some(file) = open(&format!("map{suffix}.mul"))? {
                return Ok((suffix, LandFile::Mul(file)));
            }
            if let Some(file) = open(&format!("map{suffix}LegacyMUL.uop"))? {
                let archive = Archive::open(file, &format!("map{suffix}legacymul"))?;
                return Ok((suffix, LandFile::Uop(archive)));
            }
        }
        let suffix = suffix(self.number);
        Err(blame(
            &format!("map{suffix}.mul"),
            format!("it is missing, and so is map{suffix}LegacyMUL.uop"),
        ))
    }
}

fn require<'a>(open: Opener<'_, 'a>, name: &str) -> Result<File<'a>, MapFileError> {
    open(name)?.ok_or_else(|| blame(name, "it is missing"))
}
