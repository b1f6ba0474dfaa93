// The module that pi/web/routes/page.py makes for each visitor, in the browser's language.

declare const catalogue: {
  language: string;
  /** The translation of each English text: one form, or each of its plural forms. */
  texts: Record<string, string[]>;
  /** Which plural form goes with each number. */
  forms: number[];
};
export default catalogue;
