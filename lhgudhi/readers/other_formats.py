"""Formats that are not read, each with its name and the way to convert it."""

import re

from lhgudhi.readers.table import File

TORCH = "a PyTorch file; convert it with numpy.save('vectors.npy', torch.load(path).detach().float().numpy())"
SPREADSHEET = "a spreadsheet or a document; save the table as CSV"
_R = "R data; in R, load it and call write.csv(x, 'table.csv')"
_PACKED = "; unpack it first"
_EXPORT = "; export it as PLY"

# R compresses its files, so only their names tell.
_BY_ENDING = {
    (".rds", ".rdata", ".rda"): _R,
    (".onnx",): "an ONNX model; save its matrix with numpy.save and onnx.numpy_helper.to_array",
    (".gltf", ".glb", ".fbx", ".blend", ".dae", ".3mf"): "a 3-D scene" + _EXPORT,
    (".vtk", ".vtu", ".vtp", ".msh"): "a VTK or Gmsh mesh" + _EXPORT,
    (".ptx", ".e57"): "a PTX or E57 point cloud" + _EXPORT,
    (".dta", ".sav", ".sas7bdat"): "Stata, SPSS or SAS data; export the table as CSV",
}
# Patterns for the first bytes.
_BY_START = {
    rb"\x1f\x8b": "compressed by gzip, so its name must end in .gz",
    rb"BZh\d1AY&SY": "compressed by bzip2, so its name must end in .bz2",
    rb"\xfd7zXZ\0": "compressed by xz, so its name must end in .xz",
    rb"\x28\xb5\x2f\xfd": "compressed by Zstandard" + _PACKED,
    rb"7z\xbc\xaf|Rar!\x1a": "a 7z or RAR archive" + _PACKED,
    rb".{257}ustar(\x0000|  \0)": "a tar archive" + _PACKED,
    rb"\xd0\xcf\x11\xe0": SPREADSHEET,
    rb"%PDF-\d": "a PDF document; save the table as CSV",
    rb"version https://git-lfs": "a Git LFS pointer, not the vectors; run git lfs pull",
    rb"\x80\x02\x8a\nl\xfc\x9cF\xf9 j\xa8P\x19": TORCH,
    rb"MATLAB 7\.3": "in MATLAB's format v7.3; save it again with save('data.mat', 'X', '-v7')",
    rb"# Created by Octave": "in Octave's text format; save it again with save('-v7', 'data.mat', 'X')",
    rb"\x89HDF\r\n": "HDF5; convert it with numpy.save('vectors.npy', h5py.File(path)[name][:])",
    rb"SQLite format 3\0": "an SQLite database; export the table with pandas.read_sql(...).to_csv(...)",
    rb"ARROW1\0|FEA1\0|\xff{4}.{2}\0\0": (
        "Arrow or Feather; read it with pandas.read_feather or pyarrow.ipc, and save it as Parquet"
    ),
    rb'.{4}\0{4}\{\s*"': (
        "in safetensors format; name a model's folder as hf:FOLDER, or convert one tensor with "
        "numpy.save('vectors.npy', safetensors.numpy.load_file(path)[name])"
    ),
    rb"GGUF.\0": "a GGUF model; name the original model as hf:NAME",
    rb"RD[XA][23]\n|X\n\0\0\0[\2\3]": _R,
    rb"(#[^\n]*\n)*(VERSION [\d.]+\s+)?FIELDS [^\n]*\nSIZE ": "a PCD point cloud" + _EXPORT,
    rb"%%MatrixMarket": "a Matrix Market file, as a rule sparse; save scipy.io.mmread(path).toarray() with numpy.save",
    rb"FCS\d\.\d  ": "cytometry in FCS; export its events as CSV",
}


def refuse_other_formats(file: File) -> None:
    for endings, what in _BY_ENDING.items():
        if file.name.endswith(endings):
            raise ValueError(f"the file is {what}")
    for start, what in _BY_START.items():
        if re.match(start, file.head, re.DOTALL) and not file.name.endswith(".h5ad"):
            raise ValueError(f"the file is {what}")
