import protobuf from "protobufjs/light.js";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import type { Json } from "../../core/records/json.ts";

const one = (id: number, type: string): protobuf.IField => ({ id, type });
const many = (id: number, type: string): protobuf.IField => ({ id, type, rule: "repeated" });

const VALUE_FIELDS = {
  stringValue: one(1, "string"),
  boolValue: one(2, "bool"),
  intValue: one(3, "int64"),
  doubleValue: one(4, "double"),
  arrayValue: one(5, "ArrayValue"),
  kvlistValue: one(6, "KeyValueList"),
  bytesValue: one(7, "bytes"),
};

// The part of opentelemetry-proto that is read or written here. Other fields are skipped by their wire type.
const MESSAGES = protobuf.Root.fromJSON({
  nested: {
    Request: { fields: { resourceSpans: many(1, "ResourceSpans") } },
    ResourceSpans: { fields: { resource: one(1, "Resource"), scopeSpans: many(2, "ScopeSpans") } },
    Resource: { fields: { attributes: many(1, "KeyValue") } },
    ScopeSpans: { fields: { spans: many(2, "Span") } },
    Span: {
      fields: {
        traceId: one(1, "bytes"),
        spanId: one(2, "bytes"),
        parentSpanId: one(4, "bytes"),
        name: one(5, "string"),
        kind: one(6, "int32"),
        startTimeUnixNano: one(7, "fixed64"),
        endTimeUnixNano: one(8, "fixed64"),
        attributes: many(9, "KeyValue"),
        events: many(11, "Event"),
        status: one(15, "SpanStatus"),
      },
    },
    Event: { fields: { name: one(2, "string"), attributes: many(3, "KeyValue") } },
    SpanStatus: { fields: { message: one(2, "string"), code: one(3, "int32") } },
    KeyValue: { fields: { key: one(1, "string"), value: one(2, "AnyValue") } },
    AnyValue: { fields: VALUE_FIELDS, oneofs: { value: { oneof: Object.keys(VALUE_FIELDS) } } },
    ArrayValue: { fields: { values: many(1, "AnyValue") } },
    KeyValueList: { fields: { values: many(1, "KeyValue") } },
    Response: { fields: { partialSuccess: one(1, "PartialSuccess") } },
    PartialSuccess: { fields: { rejectedSpans: one(1, "int64"), errorMessage: one(2, "string") } },
    Status: { fields: { code: one(1, "int32"), message: one(2, "string") } },
  },
});

// Each level of a nested attribute takes three messages, and the default would end near 30 levels.
protobuf.Reader.recursionLimit = protobuf.util.recursionLimit = 256;

class RequestReader extends protobuf.BufferReader {
  override discardUnknown = true;
  fieldsLeft = Infinity;

  override tag(): number {
    if (--this.fieldsLeft < 0) throw new HoldfastError("too_large", "it has too many fields");
    return super.tag();
  }

  /** An exporter's length limit may cut a character in two. That must not cost the whole batch. */
  override stringVerify(): string {
    return this.string();
  }
}

/** An export request in the shape of its JSON form, with base64 ids. */
export function decodeProtobufRequest(bytes: Buffer, mostFields: number = Infinity): Json {
  const request = MESSAGES.lookupType("Request");
  const reader = new RequestReader(bytes);
  reader.fieldsLeft = mostFields;
  try {
    return request.toObject(request.decode(reader), { longs: String, bytes: String, json: true });
  } catch (error) {
    if (isHoldfastError(error)) throw error;
    throw new HoldfastError("invalid", "it is not an OTLP trace request in protobuf, or it nests too deeply");
  }
}

/** Encodes an answer that is given in its JSON form. */
export function encodeProtobuf(message: "Response" | "Status", value: object): Uint8Array {
  const type = MESSAGES.lookupType(message);
  return type.encode(type.fromObject(value)).finish();
}
