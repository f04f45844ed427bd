"""The API's description, made ready for a page that needs no script."""

from typing import Any

Schema = dict[str, Any]

_KINDS = {"string": "text", "integer": "whole number", "boolean": "true or false"}


def endpoints(api: Schema) -> list[Schema]:
    """Each with its `parameters`, and the `tables` of its rows and of the objects in them."""
    schemas = api["components"]["schemas"]
    found = []
    for path, methods in api["paths"].items():
        for method, operation in methods.items():
            reply = _referred(operation["responses"]["200"], schemas)
            body = _referred(operation.get("requestBody", {}), schemas)
            given = [
                _field(one["name"], one["schema"], one["required"])
                for one in operation.get("parameters", ())
            ]
            found.append(
                {
                    "method": method.upper(),
                    "path": path,
                    "description": operation.get("description", ""),
                    "parameters": _fields(body) if body else given,
                    "tables": _tables(reply["properties"]["rows"], schemas) if reply else [],
                }
            )
    return found


def _referred(message: Schema, schemas: Schema) -> Schema | None:
    schema = message.get("content", {}).get("application/json", {}).get("schema", {})
    return schemas.get(_name(schema))


def _tables(listed: Schema, schemas: Schema) -> list[Schema]:
    if (schema := schemas.get(_name(listed.get("items", {})))) is None:
        return []
    inner = [table for one in schema["properties"].values() for table in _tables(one, schemas)]
    return [schema | {"fields": _fields(schema)}, *{one["title"]: one for one in inner}.values()]


def _fields(schema: Schema) -> list[Schema]:
    required = schema.get("required", ())
    return [_field(name, one, name in required) for name, one in schema["properties"].items()]


def _field(name: str, schema: Schema, required: bool) -> Schema:
    return {
        "name": name,
        "kind": _kind(schema),
        "required": required,
        "default": schema.get("default"),
        "description": schema.get("description", ""),
    }


def _kind(schema: Schema) -> str:
    if "anyOf" in schema:
        return " or ".join(_kind(one) for one in schema["anyOf"] if one.get("type") != "null")
    if "enum" in schema or "const" in schema:
        return " or ".join(str(one) or "empty" for one in schema.get("enum") or [schema["const"]])
    if "items" in schema:
        return f"list of {_kind(schema['items'])}"
    kind: str = schema.get("type") or _name(schema)
    return _KINDS.get(kind, kind)


def _name(schema: Schema) -> str:
    return str(schema.get("$ref", "")).rpartition("/")[2]
