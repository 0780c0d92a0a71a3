// npm_test.go appends one call of these functions for each export of a release, and compiles the file.

/** Compiles when today's function or class can be used wherever the released one could. */
declare function keptValue<Released, Today extends Released>(): void;

/** Compiles when its argument is `never`. Otherwise the error shows what was lost. */
declare function nothing<T extends never>(): void;

/** The members of a union that today's type lacks, or the properties of an object that it lacks or has changed. */
type Lost<Released, Today> = [Released] extends [object]
  ? keyof Released extends never
    ? Exclude<Released, Today>
    : { [K in keyof Released]-?: LostProperty<Released, Today, K> }[keyof Released]
  : Exclude<Released, Today>;

/** A method may take more arguments than it did. Any other property must still accept its released values. */
type LostProperty<Released, Today, K extends keyof Released> = K extends keyof Today
  ? Released[K] extends (...args: infer Arguments) => infer Result
    ? Today[K] extends (...args: Arguments) => Result
      ? never
      : K
    : Pick<Released, K> extends Pick<Today, K>
      ? never
      : K
  : K;
