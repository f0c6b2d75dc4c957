/* matmul.h - the Matmul class. */
#ifndef ASCSIM_ADV_API_MATMUL_H
#define ASCSIM_ADV_API_MATMUL_H

#endif
