/* global lib */
// The part of the Objective-C bridge that is on record.

const UTF8 = "4";
const contents = new WeakMap();

/** A Cocoa object. It is always truthy, and it refuses any member that is not listed. */
function object(name, members, content) {
  const all = Object.defineProperties(
    { isNil: () => name === "nil", toJSON: undefined },
    Object.getOwnPropertyDescriptors(members),
  );
  const proxy = new Proxy(all, {
    get(target, key) {
      if (key === Symbol.toPrimitive) return () => `[id ${name}]`;
      return key in target ? target[key] : lib.refuse(`${name}.${String(key)}`);
    },
  });
  contents.set(proxy, content);
  return proxy;
}

const nil = object("nil", { js: undefined });

function requireUtf8(encoding) {
  if (String(encoding) !== UTF8) lib.refuse(`the string encoding ${encoding}`);
}

// Cocoa's integers reach a script as strings, so an empty read has the truthy length "0".
const bytes = (latin1) => object("NSData", { length: String(latin1.length) }, { latin1 });

function string(text) {
  return object("NSString", {
    js: text,
    length: String(text.length),
    dataUsingEncoding(encoding) {
      requireUtf8(encoding);
      return text.isWellFormed() ? object("NSData", {}, { text }) : nil;
    },
  });
}

function output(descriptor) {
  return object("NSFileHandle", {
    writeData(data) {
      const content = contents.get(data);
      if (!content) throw new Error("writeData: needs an NSData");
      // A long sum of strings is a rope, which the host cannot take; `slice` flattens it.
      lib.host.write(descriptor, content.text?.slice(0) ?? lib.host.decode(content.latin1));
    },
  });
}

const foundation = {
  NSUTF8StringEncoding: UTF8,
  NSFileHandle: object("NSFileHandle", {
    fileHandleWithStandardInput: object("NSFileHandle", {
      get availableData() {
        return bytes(lib.host.read());
      },
    }),
    fileHandleWithStandardOutput: output(1),
    fileHandleWithStandardError: output(2),
  }),
  NSString: object("NSString", {
    alloc: object("NSString", {
      initWithDataEncoding(data, encoding) {
        requireUtf8(encoding);
        const text = lib.host.decode(contents.get(data).latin1);
        return text == null ? nil : string(text);
      },
    }),
  }),
};

/** What each `ObjC.import` adds to `$`. */
lib.frameworks = { Foundation: {}, stdlib: { exit: (status) => lib.host.exit(status) } };

const imported = { ...foundation };
lib.cocoa = { object, string, preload: (members) => Object.assign(imported, members) };

globalThis.$ = new Proxy(() => {}, {
  get: (_target, key) =>
    key in imported ? imported[key] : lib.refuse(`$.${String(key)}, with what has been imported,`),
  apply(_target, _this, [value]) {
    if (value === undefined) return nil;
    return typeof value === "string" ? string(value) : lib.refuse(`$() of a ${typeof value}`);
  },
});

const unwrap = (value) => (contents.has(value) ? value.js : value);

function deepUnwrap(value) {
  const plain = unwrap(value);
  return Array.isArray(plain) ? plain.map(deepUnwrap) : plain;
}

globalThis.ObjC = object("ObjC", {
  import(name) {
    Object.assign(imported, lib.frameworks[name] ?? lib.refuse(`ObjC.import("${name}")`));
  },
  unwrap,
  deepUnwrap,
  castRefToObject: (reference) => contents.get(reference).referent,
});
