// A dynamic import of the package itself would bundle all of its commands.
export { GetSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
