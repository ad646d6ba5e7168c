/**
 * A JSON value in localStorage, which is read on every access because other tabs may write it too.
 * After the first failure the value is kept in memory and `isPersistent` is false.
 * @template T
 */
export class StoredValue {
    isPersistent = true;
    #key;
    #value;

    /**
     * @param {string} key
     * @param {T} initialValue
     */
    constructor(key, initialValue) {
        this.#key = `pantomo/${key}`;
        this.#value = initialValue;
        this.write(this.read());
    }

    /** @returns {T} */
    read() {
        this.#access(() => {
            this.#value = JSON.parse(localStorage.getItem(this.#key) ?? "null") ?? this.#value;
        });
        return this.#value;
    }

    /** @param {T} value */
    write(value) {
        this.#value = value;
        this.#access(() => localStorage.setItem(this.#key, JSON.stringify(value)));
    }

    /** @param {() => void} operation */
    #access(operation) {
        try {
            if (this.isPersistent) operation();
        } catch {
            this.isPersistent = false;
        }
    }
}
