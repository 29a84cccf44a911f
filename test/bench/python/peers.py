"""Times one compiler, named by the argument. compile_test.go describes the lines that it reads and writes."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

Request = dict[str, Any]
# A compiler takes a request and a LIMIT, and gives SQL. It gives none for a query that it refuses.
Compiler = Callable[[Request, int | None], str]

MODELS = Path(__file__).parent.parent / "testdata"


def with_sqlglot() -> Compiler:
    import sqlglot
    from sqlglot.optimizer.annotate_types import annotate_types
    from sqlglot.optimizer.qualify import qualify
    from sqlglot.schema import MappingSchema

    schema = MappingSchema(json.loads((MODELS / "tables.json").read_text()), dialect="postgres")

    def compile_sql(request: Request, limit: int | None) -> str:
        tree = sqlglot.parse_one(request["sql"] + (f" LIMIT {limit}" if limit else ""), dialect="postgres")
        return annotate_types(qualify(tree, schema=schema, dialect="postgres"), schema=schema, dialect="postgres").sql("postgres")

    return compile_sql


def with_metricflow() -> Compiler:
    from metricflow.engine.metricflow_engine import MetricFlowEngine, MetricFlowQueryRequest
    from metricflow.protocols.sql_client import SqlClient, SqlEngine
    from metricflow.sql.render.postgres import PostgresSQLSqlPlanRenderer
    from metricflow_semantic_interfaces.parsing.dir_to_model import parse_yaml_file_paths_to_semantic_manifest
    from metricflow_semantics.errors.error_classes import InvalidQueryException
    from metricflow_semantics.model.semantic_manifest_lookup import SemanticManifestLookup

    manifest = parse_yaml_file_paths_to_semantic_manifest([str(MODELS / "metricflow.yaml")]).semantic_manifest
    # Compiling asks a client only for its dialect. MetricFlow's telemetry goes no further than Python's log.
    client = SimpleNamespace(sql_engine_type=SqlEngine.POSTGRES, sql_plan_renderer=PostgresSQLSqlPlanRenderer())
    engine = MetricFlowEngine(SemanticManifestLookup(manifest), cast(SqlClient, client))

    def compile_measures(request: Request, limit: int | None) -> str:
        query = MetricFlowQueryRequest.create(
            metric_names=[name.split(".")[1] for name in request["measures"]],
            group_by_names=[request["dimension"].replace(".", "__")],
            where_constraints=["{{ Dimension('customers__region') }} IN ('north', 'south', 'east')"],
            limit=limit,
        )
        try:
            return engine.explain(query).sql_statement.sql
        except InvalidQueryException:
            return ""

    return compile_measures


def with_sidemantic(engine: str) -> Compiler:
    from sidemantic.adapters.sidemantic import SidemanticAdapter
    from sidemantic.core.semantic_layer import SemanticLayer

    closed = ["SET autoinstall_known_extensions = false", "SET autoload_known_extensions = false"]
    layer = SemanticLayer(dialect="postgres", engine=engine, auto_register=False, init_sql=closed)
    for model in SidemanticAdapter().parse(MODELS / "sidemantic.yaml").models.values():
        layer.add_model(model)
    return lambda request, limit: layer.compile(metrics=request["measures"], dimensions=[request["dimension"]], limit=limit)


COMPILERS: dict[str, Callable[[], Compiler]] = {
    "sqlglot": with_sqlglot,
    "MetricFlow": with_metricflow,
    "Sidemantic": lambda: with_sidemantic("python"),
    "Sidemantic-rs": lambda: with_sidemantic("rust"),
}


def main() -> None:
    compiler = COMPILERS[sys.argv[1]]()
    for line in sys.stdin:
        request = json.loads(line)
        start = time.perf_counter()
        for limit in request["limits"]:
            sql = compiler(request, limit or None)
        print(json.dumps({"sql": sql, "seconds": time.perf_counter() - start}), flush=True)


if __name__ == "__main__":
    main()
