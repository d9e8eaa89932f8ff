"""Ready-made ports to scikit-learn and statsmodels: the obvious call, and the one that matches R.

    parity check parity.ports.sklearn_obvious:glmnet --as glmnet
    parity check parity.ports.sklearn_converted:glmnet --as glmnet

They use nothing of ``pyimpl``, so they are independent witnesses, and can be copied as they are.
"""
