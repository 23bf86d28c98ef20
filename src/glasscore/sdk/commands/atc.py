"""`atc`, which converts a framework's model, or a list of single operators, into offline models."""

import re
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from glasscore.chips import find_chip
from glasscore.findings import Finding, GlasscoreError, Status, review
from glasscore.models.offline import OfflineModel
from glasscore.models.om_file import write_model
from glasscore.models.single_operators import Mismatch, call_of, single_operator_model
from glasscore.models.singleop_file import read_entries
from glasscore.operators.dtypes import dtype_spelled, format_spelled
from glasscore.operators.faults import fault
from glasscore.operators.registry import Registry
from glasscore.runtime.options import RunOptions
from glasscore.sdk.dispatch import report

_FRAMEWORKS = {"0": "Caffe", "1": "MindSpore", "3": "TensorFlow", "5": "ONNX"}
_HALF_MODES = ("force_fp16", "allow_fp32_to_fp16", "allow_mix_precision", "allow_mix_precision_fp16")
_HALF_MODES_V2 = ("fp16", "mixed_float16", "cube_fp16in_fp32out")
_EXACT_MODES = ("must_keep_origin_dtype", "force_fp32", "origin")
# They choose logs, caches, or among kernels that give the same result.
_IGNORED = """log op_select_implmode optypelist_for_implmode op_precision_mode op_debug_level op_debug_config debug_dir
op_compiler_cache_mode op_compiler_cache_dir fusion_switch_file enable_small_channel buffer_optimize core_type
enable_single_stream host_env_os host_env_cpu check_report display_model_info deterministic op_bank_path mdl_bank_path
auto_tune_mode status_check shape_generalized_build_mode modify_mixlist disable_reuse_memory"""
_NOT_MODELLED = """weight dynamic_batch_size dynamic_image_size dynamic_dims input_shape_range insert_op_conf om json
keep_dtype customize_dtypes compress_weight_conf enable_compress_weight compression_optimize_conf op_name_map aicore_num
is_input_adjust_hw_layout is_output_adjust_hw_layout enable_scope_fusion_passes external_weight sparsity virtual_type"""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise fault("usage", f"atc: {message}", "`atc --help` lists the options")


def main(words: Sequence[str]) -> int:
    arguments = _parser().parse_args(words)
    if given := [f"--{name}" for name in _NOT_MODELLED.split() if getattr(arguments, name)]:
        raise fault("unsupported", f"glasscore's atc does not model {', '.join(given)}")
    if arguments.mode != "0":
        raise fault("unsupported", f"glasscore's atc only converts (--mode=0), and has no --mode={arguments.mode}")
    for name in ("soc_version", "output"):
        if not getattr(arguments, name):
            raise fault("usage", f"atc needs --{name}")
    source = arguments.singleop or arguments.model
    if not source.is_file():
        raise fault("usage", f"there is no file {source}")
    registry = Registry(replace(RunOptions.inherited(), soc=find_chip(arguments.soc_version).name))
    print("ATC start working now, please wait for a moment.", flush=True)
    convert = _single_operators if arguments.singleop else _whole_model
    models = convert(arguments, registry)
    found = dict.fromkeys(warning for model in models.values() for warning in model.warnings)
    standing, _ = review(found, strict=registry.options.strict)
    if Status.of(standing) != Status.PASSED:
        raise GlasscoreError(standing)
    report(standing)
    for path, model in models.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_model(model, path)
    print("ATC run success, welcome to the next use.")
    return 0


def _parser() -> ArgumentParser:
    description = "glasscore's stand-in for the vendor's model converter"
    epilog = "The vendor's options for logs, caches and tuning are taken, and ignored."
    parser = _Parser(prog="atc", description=description, epilog=epilog, allow_abbrev=False)
    source = parser.add_mutually_exclusive_group(required=True).add_argument
    source("--model", type=Path, help="an ONNX model, or a frozen TensorFlow graph")
    source("--singleop", type=Path, help="single operators, in JSON")
    add = parser.add_argument
    add("--framework", choices=_FRAMEWORKS, help="5 for ONNX, 3 for TensorFlow")
    add("--soc_version", help="the chip")
    add("--output", help="the model's path, less .om; with --singleop, a folder")
    add("--input_shape", default="", help='such as "image:1,3,224,224;mask:1,16"')
    add("--input_format", help="what the inputs are said to be in; it changes no data")
    add("--input_fp16_nodes", default="", help="the inputs to take as float16, separated by ;")
    add("--out_nodes", default="", help='the outputs, such as "node:0;other:1"')
    add("--output_type", default="", help='FP32 or FP16 for every float output, or such as "node:0:FP16"')
    modes = (*_HALF_MODES, *_HALF_MODES_V2, *_EXACT_MODES)
    add("--precision_mode", "--precision_mode_v2", choices=modes, default="force_fp16", metavar="MODE",
        help="must_keep_origin_dtype keeps products in float32; by default their operands are float16")  # fmt: skip
    add("--mode", default="0", help="0 converts")
    for name in (*_IGNORED.split(), *_NOT_MODELLED.split()):
        add(f"--{name}", help=SUPPRESS)
    return parser


def _single_operators(arguments: Namespace, registry: Registry) -> dict[Path, OfflineModel]:
    models, findings = {}, []
    for entry in read_entries(arguments.singleop.absolute()):
        try:
            operator = registry.find(entry.op_type)
            call = call_of(operator.prototype, entry.inputs, entry.outputs, entry.attributes)
            model = single_operator_model(operator, call, registry.options, entry.shape_ranges)
            models[Path(arguments.output, entry.file_name)] = model
        except Mismatch as error:
            findings.append(Finding("usage", "error", error.findings[0].message, "", [entry.where]))
        except GlasscoreError as error:
            findings += [replace(each, locations=each.locations or [entry.where]) for each in error.findings]
    if findings:
        raise GlasscoreError(findings)
    return models


def _whole_model(arguments: Namespace, registry: Registry) -> dict[Path, OfflineModel]:
    from glasscore.models.conversion import Request, convert

    if arguments.framework is None:
        raise fault("usage", "atc needs --framework", "give 5 for ONNX, or 3 for TensorFlow")
    framework = _FRAMEWORKS[arguments.framework]
    if framework not in ("ONNX", "TensorFlow"):
        raise fault("unsupported", f"glasscore's atc does not read {framework} models", "export the model to ONNX")
    layout = format_spelled(arguments.input_format or ("NCHW" if framework == "ONNX" else "NHWC"))
    if layout is None:
        raise fault("usage", f"there is no format {arguments.input_format!r}")
    request = Request(
        shapes=dict(map(_named_shape, _items(arguments.input_shape))),
        input_format=layout,
        half_inputs=_items(arguments.input_fp16_nodes),
        outputs=_items(arguments.out_nodes),
        output_types=dict(map(_named_type, _items(arguments.output_type))),
        half_products=arguments.precision_mode not in _EXACT_MODES,
    )
    return {Path(f"{arguments.output}.om"): convert(arguments.model, framework, registry, request)}


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(";") if item.strip()]


def _named_shape(item: str) -> tuple[str, tuple[int, ...]]:
    name, _, extents = item.rpartition(":")
    if re.search(r"-\s*[12]\b|~", extents):
        raise fault("unsupported", f"glasscore's atc needs fixed shapes, but --input_shape has {item!r}")
    if not name or not re.fullmatch(r"(\s*\d{1,15}\s*(,|$))*", extents, re.ASCII):
        raise fault("usage", f"--input_shape cannot take {item!r}", 'write it as in "image:1,3,224,224;mask:1,16"')
    return name.strip(), tuple(map(int, re.findall(r"\d+", extents)))


def _named_type(item: str) -> tuple[str, str]:
    """The name is empty for every output."""
    name, _, word = item.rpartition(":")
    dtype = dtype_spelled(word)
    if dtype is None:
        raise fault("usage", f"--output_type cannot take {item!r}", 'write FP32, FP16, or such as "node:0:FP16"')
    return name, dtype
