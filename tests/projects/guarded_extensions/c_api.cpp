#include <Python.h>

extern "C" int answer();

__attribute__((destructor)) static void at_exit() {
#ifdef __AVX2__
    __asm__ volatile("vpaddd %%ymm0,%%ymm0,%%ymm0" ::: "xmm0");
#endif
}

static PyObject *call(PyObject *, PyObject *) { return PyLong_FromLong(answer()); }
static PyMethodDef methods[] = {{"answer", call, METH_NOARGS, nullptr}, {}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "c_api", nullptr, -1, methods};

PyMODINIT_FUNC PyInit_c_api() { return PyModule_Create(&definition); }
