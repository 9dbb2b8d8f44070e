// The least that any of our functions could load: the two SDK clients.
import { createAwsClients } from '../../../lib/service/platform/aws.ts';

export const clients = createAwsClients();
