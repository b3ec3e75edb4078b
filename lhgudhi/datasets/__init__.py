"""The bundled samples and the `make_*` shapes."""
