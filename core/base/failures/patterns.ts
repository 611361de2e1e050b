// How test runners, compilers and interpreters word a failure. Each pattern is for one trimmed line.

/** How test runners name a failed test. */
export const FAILED_TEST = [
  /^not ok \d+(?!.*# (?:TODO|SKIP))/,
  /^[✖✗✕×✘] (?!failing tests|\d+ problem|\[ERROR\])\S/,
  /^● (?!Console$|Validation|Deprecation)\S/,
  /^FAIL +\S.* (?:>|\[) /,
  /^(?:FAIL|ERROR): \w+ \(/,
  /^_{3,} \S.* _{3,}$/,
  /^(?:FAILED|ERROR) \S+::/,
  /^--- FAIL: /,
  /^---- \S+ stdout ----$/,
  /^\d+\) \S/,
  /^\(fail\) /,
  /^Failed \S+.* \[.*s\]$/,
  /^\S.* > .* FAILED$|<<< (?:FAILURE|ERROR)!$(?<!Tests run.*)/,
  /^\[ +FAILED +\] \w+[./]/,
];

export const COMPILER_ERROR = [
  /^\S+[:(]\d+(?:[:,]\d+)?\)?:? (?:- )?(?:fatal )?error\b/i,
  /^error(?:\[\w+\]| TS\d+): /,
  /^\S+\.go:\d+:\d+: /,
  /^(?:\[ERROR\]|e:) \S+\.\w+:\[?\d+/,
  /^(?:✘ \[ERROR\]|ERROR in|Type error:|Module not found:) /,
  /^\d+:\d+ +error /,
  /undefined reference to /,
];

export const EXCEPTION =
  /^(?:Uncaught |Exception in thread \S+ |Caused by: )?(?:[\w$]+\.)*\w*(?:Error|Exception)(?: \[\w+\])?: \S|^(?:panic|fatal|error): |panicked at /;
export const ASSERTION =
  /^E {2,}\S|^(?:error: |Failure\/Error|Failed asserting|Assert\.|assertion|expect\(|expected\b|\S+_test\.go:\d+: )/i;
