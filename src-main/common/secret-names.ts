const SECRET_NAME =
  /(^|_)(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|API_?KEY|AUTH_?TOKEN|PAT|AUTHORIZATION|COOKIE)(_|$)|_KEY(_ID)?$|^PGPASSWORD$/i;
const PASSWORD_IN_URL = /(?<=:\/\/[^/@\s:]*:)[^/@\s]+(?=@)/;

/** Whether an environment variable or an HTTP header is likely to hold a secret. */
export function looksSecret(name: string, value = ''): boolean {
  return SECRET_NAME.test(name.replaceAll('-', '_')) || PASSWORD_IN_URL.test(value);
}

export function passwordInUrl(text: string): string | undefined {
  return PASSWORD_IN_URL.exec(text)?.[0];
}
