use pyo3::prelude::*;

#[pyfunction]
fn plus(a: i64, b: i64) -> i64 {
    a.wrapping_add(b)
}

#[pymodule]
fn twin(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(plus, module)?)
}
